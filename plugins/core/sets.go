package core

import (
	"context"
	"errors"
	"slices"
	"strings"

	"genebook/display"
	"genebook/display/suggest"
	"genebook/kernel/magic"
	"genebook/plugins/bio"
)

type setOperation int

const (
	union setOperation = iota
	intersection
	difference
)

type setCommand struct {
	Values    []bio.Genes `arg:"GENES" kind:"genes" help:"two or more gene lists, tables, modules, datasets or networks"`
	operation setOperation
}

func (c *setCommand) Run(_ context.Context, call *magic.Call) (magic.Value, error) {
	if len(c.Values) < 2 {
		return nil, errors.New("it needs two or more values")
	}
	var lists, universes [][]string
	for _, value := range c.Values {
		ids, err := bio.GeneIDs(value)
		if err != nil {
			return nil, err
		}
		lists = append(lists, ids)
		if universe := bio.Universe(call.Input(value).History); universe != nil {
			universes = append(universes, universe)
		}
	}
	if spellings := otherSpellings(lists); len(spellings) > 0 {
		call.Cautionf("Names that differ only in letter case count as different genes: %s.", suggest.Some(spellings, 3))
	}
	genes := c.operation.apply(lists)
	// The background is the genes that could have come out.
	if c.operation == intersection && len(universes) > 1 {
		call.Record(bio.Tested{Genes: intersection.apply(universes)})
	} else if first := bio.Universe(call.Input(c.Values[0]).History); c.operation == difference && first != nil {
		call.Record(bio.Tested{Genes: first})
	}
	call.Methodf("The %s of %d gene lists had %s.", [...]string{"union", "intersection", "difference"}[c.operation],
		len(lists), display.Count(len(genes), "gene"))
	return &bio.GeneList{Genes: genes}, nil
}

func (o setOperation) apply(lists [][]string) []string {
	if o == union {
		return bio.Distinct(slices.Concat(lists...))
	}
	genes := slices.Clone(lists[0])
	for _, other := range lists[1:] {
		index := bio.Index(other)
		genes = slices.DeleteFunc(genes, func(gene string) bool {
			_, found := index[gene]
			return found == (o == difference)
		})
	}
	return genes
}

// otherSpellings returns pairs such as "TP53 and Tp53" that stand in different lists.
func otherSpellings(lists [][]string) []string {
	var pairs []string
	earlier := map[string]string{}
	for _, list := range lists {
		index := bio.Index(list)
		for _, gene := range list {
			other, seen := earlier[strings.ToUpper(gene)]
			if _, here := index[other]; seen && !here {
				pairs = append(pairs, other+" and "+gene)
			}
			earlier[strings.ToUpper(gene)] = gene
		}
	}
	return pairs
}
