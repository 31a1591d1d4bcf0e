package bio

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"genebook/display"
)

// Formats lists the file formats of gene sets: GMT, and those of a table.
func (*GeneSets) Formats() []string { return append([]string{"gmt"}, new(display.Table).Formats()...) }

// Save writes a line for each set: in GMT, its id, its name and its genes.
func (s *GeneSets) Save(ctx context.Context, w io.Writer, format string) error {
	if format != "gmt" {
		return s.Table().Save(ctx, w, format)
	}
	oneField := strings.NewReplacer("\t", " ", "\n", " ", "\r", " ")
	buffered := bufio.NewWriter(w) // keeps the first error for Flush
	for _, set := range s.Sets {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		_, _ = buffered.WriteString(oneField.Replace(set.ID))
		for _, field := range append([]string{cmp.Or(set.Name, "na")}, set.Genes...) {
			_, _ = buffered.WriteString("\t" + oneField.Replace(field))
		}
		_ = buffered.WriteByte('\n')
	}
	return buffered.Flush()
}

// SetsOfTable reads sets from a table. One with a column genes has a set in each row, as the
// results of %enrich do. One with a column module has a gene in each row; module 0, or grey,
// is no module.
func SetsOfTable(table *display.Table) (*GeneSets, error) {
	ids, err := table.IDs()
	if err != nil || !table.Has("genes") && !table.Has("module") {
		return nil, errors.New("a table of gene sets needs the column id, and either genes or module")
	}
	sets, positions := &GeneSets{}, map[string]int{}
	add := func(id, name string, genes ...string) {
		if _, ok := positions[id]; !ok {
			positions[id] = len(sets.Sets)
			sets.Sets = append(sets.Sets, GeneSet{ID: id, Name: name})
		}
		set := &sets.Sets[positions[id]]
		set.Genes = append(set.Genes, genes...)
	}
	names := ids
	if table.Has("name") {
		names, _ = table.Texts("name")
	}
	if lists, err := table.Texts("genes"); err == nil {
		for row, list := range lists {
			add(ids[row], names[row], strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",; ", r) })...)
		}
	} else {
		if column, _ := table.Column("module"); column.Numeric() {
			table = table.SortedBy(display.SortKey{Column: column})
		}
		modules, _ := table.Texts("module")
		ids, _ = table.IDs()
		for row, module := range modules {
			if module != "" && module != "0" && module != "grey" {
				add(module, module, ids[row])
			}
		}
	}
	for i := range sets.Sets {
		sets.Sets[i].Genes = Distinct(sets.Sets[i].Genes)
	}
	return sets, nil
}

// ModulesOf returns the groups in a value that has some: gene sets, the modules of a result,
// or a table of genes with a column module. For a plain list of genes it returns nil.
func ModulesOf(genes Genes) (*GeneSets, error) {
	switch value := genes.(type) {
	case Sets:
		return value.GeneSets(), nil
	case *display.Table:
		if value.Has("genes") || value.Has("module") {
			return SetsOfTable(value)
		}
	}
	return nil, nil
}

// ListsOf returns a value's modules or, if it has none, its genes as one set without an id.
func ListsOf(genes Genes) ([]GeneSet, error) {
	modules, err := ModulesOf(genes)
	if err != nil {
		return nil, err
	}
	if modules != nil {
		return modules.Sets, nil
	}
	ids, err := GeneIDs(genes)
	return []GeneSet{{Genes: ids}}, err
}
