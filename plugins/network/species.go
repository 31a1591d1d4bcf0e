package network

import (
	"fmt"
	"slices"
	"strings"

	"genebook/display/suggest"
)

const humanTaxon = "9606"

// species says which interactions to keep. The zero value leaves the choice to the file.
type species struct {
	name  string
	latin string   // as in the names of BioGRID's files
	taxa  []string // STRING's first
	any   bool
}

func knownSpecies() []species {
	return []species{
		{name: "human", latin: "Homo_sapiens", taxa: []string{humanTaxon}},
		{name: "mouse", latin: "Mus_musculus", taxa: []string{"10090"}},
		{name: "rat", latin: "Rattus_norvegicus", taxa: []string{"10116"}},
		{name: "zebrafish", latin: "Danio_rerio", taxa: []string{"7955"}},
		{name: "fly", latin: "Drosophila_melanogaster", taxa: []string{"7227"}},
		{name: "worm", latin: "Caenorhabditis_elegans", taxa: []string{"6239"}},
		{name: "yeast", latin: "Saccharomyces_cerevisiae_S288c", taxa: []string{"4932", "559292"}},
		{name: "arabidopsis", latin: "Arabidopsis_thaliana_Columbia", taxa: []string{"3702"}},
	}
}

func speciesNamed(name string) (species, error) {
	name = strings.ToLower(strings.ReplaceAll(name, " ", "_"))
	if name == "" || name == "any" {
		return species{any: name == "any"}, nil
	}
	names := []string{"any"}
	for _, s := range knownSpecies() {
		binomial := strings.Join(strings.Split(strings.ToLower(s.latin), "_")[:2], "_")
		if name == s.name || name == binomial || slices.Contains(s.taxa, name) {
			return s, nil
		}
		names = append(names, s.name)
	}
	if !isDigits(name) {
		return species{}, fmt.Errorf("--species: %w (an NCBI taxon number will do too)", suggest.Unknown("species", name, names))
	}
	return species{name: "taxon " + name, taxa: []string{name}}, nil
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
