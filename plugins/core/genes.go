package core

import (
	"context"

	"genebook/kernel/magic"
	"genebook/plugins/bio"
)

type genesCommand struct {
	Words []string `arg:"GENE" complete:"file" help:"gene names; or one file, or one variable"`
}

func (c *genesCommand) Run(context.Context, *magic.Call) (magic.Value, error) {
	return bio.NewGeneList(c.Words), nil
}
