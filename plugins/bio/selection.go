package bio

import (
	"errors"
	"fmt"

	"genebook/display"
	"genebook/kernel/magic"
)

// Selection narrows a dataset to some genes and one group of samples.
// The co-expression commands embed it, so that these options read the same in each.
type Selection struct {
	Genes Genes  `option:"genes" kind:"genes" help:"use only these genes"`
	By    string `option:"by" complete:"column" help:"column of the sample table that holds the groups"`
	Group string `option:"group" help:"use only the samples of this group"`
}

// Apply returns the selected part of d, in which no identifier may stand twice,
// and records what was selected.
func (s Selection) Apply(call *magic.Call, command string, d *Dataset) (*Dataset, error) {
	if (s.By == "") != (s.Group == "") {
		return nil, errors.New("--by names a column and --group one of its values: give both or neither")
	}
	if s.Genes != nil {
		ids, err := GeneIDs(s.Genes)
		if err != nil {
			return nil, err
		}
		match, err := MatchGenes(ids, d.Genes, "the dataset")
		if err != nil {
			return nil, err
		}
		if report := match.Report("the dataset"); report != "" {
			call.Notef("%s", report)
		}
		d = d.TakeGenes(match.Rows)
	}
	if id, ok := Repeated(d.Genes); ok {
		return nil, fmt.Errorf("several rows are named %q, and a network has one node for each gene: combine them with %%annotate first", id)
	}
	if s.By != "" {
		samples, err := d.Group(s.By, s.Group)
		if err != nil {
			return nil, err
		}
		call.Notef("Used the %s whose %s is %s.", display.Count(len(samples), "sample"), s.By, s.Group)
		call.Record(d.LabelsUsed(command, s.By, samples))
		d = d.TakeSamples(samples)
	}
	return d, nil
}
