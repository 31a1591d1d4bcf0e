package ontology

import (
	"context"
	"errors"
	"strings"

	"genebook/display"
	"genebook/display/suggest"
	"genebook/plugins/internal/fetch"
)

const humanTaxon = "9606"

// species holds what each service calls a species.
type species struct {
	name, latin, taxon string
	gaf, oldGAF        string // the GO Consortium's file names since and before 2026
	ncbiFolder         string
	kegg               string
}

func knownSpecies() []species {
	return []species{
		{"human", "Homo sapiens", humanTaxon, "HUMAN-uniprot", "goa_human", "Mammalia", "hsa"},
		{"mouse", "Mus musculus", "10090", "MOUSE-mod", "mgi", "Mammalia", "mmu"},
		{"rat", "Rattus norvegicus", "10116", "RAT-mod", "rgd", "Mammalia", "rno"},
		{"zebrafish", "Danio rerio", "7955", "DANRE-mod", "zfin", "Non-mammalian_vertebrates", "dre"},
		{"fly", "Drosophila melanogaster", "7227", "DROME-mod", "fb", "Invertebrates", "dme"},
		{"worm", "Caenorhabditis elegans", "6239", "CAEEL-mod", "wb", "Invertebrates", "cel"},
		{"yeast", "Saccharomyces cerevisiae", "559292", "YEAST-mod", "sgd", "Fungi", "sce"},
		{"arabidopsis", "Arabidopsis thaliana", "3702", "ARATH-mod", "tair", "Plants", "ath"},
	}
}

// findSpecies takes a common name, a Latin name, a taxon number or KEGG's code.
func findSpecies(name string) (species, error) {
	for _, s := range knownSpecies() {
		if strings.EqualFold(name, s.name) || strings.EqualFold(name, s.latin) || name == s.taxon || name == s.kegg {
			return s, nil
		}
	}
	return species{}, suggest.Unknown("species", name, display.Map(knownSpecies(), func(s species) string { return s.name }))
}

func speciesName(taxon string) string {
	if s, err := findSpecies(taxon); err == nil {
		return s.name
	}
	return "taxon " + taxon
}

func downloadOBO(ctx context.Context) (string, error) {
	return fetch.Get(ctx, fetch.Resource{
		URL: "https://purl.obolibrary.org/obo/go/go-basic.obo", Licence: Licence,
		Advice: "give a local copy with --obo FILE, or use %ontology builtin",
		Check: func(ctx context.Context, path string) error {
			terms, err := ReadOBO(ctx, path)
			if err == nil && terms.Dangling > 0 {
				return errors.New("some of its terms lack their parents, so it was cut short")
			}
			return err
		},
	})
}

func (s species) downloadGAF(ctx context.Context) (string, error) {
	const folder = "https://current.geneontology.org/annotations/"
	return fetch.Get(ctx, fetch.Resource{
		URL: folder + "gaf/" + s.gaf + ".gaf.gz", Alternates: []string{folder + s.oldGAF + ".gaf.gz"}, Licence: Licence,
		Advice: "give a local copy with --gaf FILE",
		Check: func(ctx context.Context, path string) error {
			return NewAnnotator(&Terms{}, Rules{}).Read(ctx, path, Selection{})
		},
	})
}

func (s species) downloadGeneInfo(ctx context.Context) (string, error) {
	return fetch.Get(ctx, fetch.Resource{
		URL:     "https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO/" + s.ncbiFolder + "/" + strings.ReplaceAll(s.latin, " ", "_") + ".gene_info.gz",
		Licence: "NCBI sets no limits on use", Advice: "give a local copy with --gene-info FILE, or keep Entrez ids with --ids entrez",
		Check: func(ctx context.Context, path string) error {
			_, err := ReadSymbols(ctx, path)
			return err
		},
	})
}
