package meta

import (
	"context"
	"fmt"
	"slices"

	"genebook/display"
	"genebook/kernel/magic"
	"genebook/plugins/bio"
	"genebook/plugins/internal/condition"
)

// Flip returns the dataset with the signs of some samples' log ratios reversed.
func Flip(d *bio.Dataset, samples []int) *bio.Dataset {
	flipped := d.WithValues(slices.Clone(d.Values))
	for gene := range d.Genes {
		row := flipped.Row(gene)
		for _, sample := range samples {
			row[sample] = 0 - row[sample] // never -0
		}
	}
	return flipped
}

type flipCommand struct {
	Data      *bio.Dataset `arg:"X" help:"a dataset of log ratios"`
	Condition string       `arg:"CONDITION" optional:"" help:"which samples to turn round, over the columns of the sample table; all if left out"`
}

func (c *flipCommand) Run(ctx context.Context, call *magic.Call) (magic.Value, error) {
	if c.Data.Scale != bio.LogRatio {
		return nil, fmt.Errorf("the values are on the %s scale, and only log ratios can be turned round", c.Data.Scale)
	}
	samples, err := condition.In(ctx, call).Rows(c.Data.Samples, c.Condition)
	if err != nil {
		return nil, err
	}
	call.Notef("Reversed %d of %s.", len(samples), display.Count(c.Data.Samples.Len(), "sample"))
	if len(samples) > 0 {
		call.Methodf("The log ratios of %s were reversed.", display.Count(len(samples), "sample"))
	}
	return Flip(c.Data, samples), nil
}
