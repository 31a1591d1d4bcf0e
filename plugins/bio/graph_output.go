package bio

import (
	"context"

	"genebook/display"
)

// Show shows the graph's size.
func (g *Graph) Show(context.Context) ([]display.Output, error) {
	return []display.Output{display.Note{Text: g.Summary()}}, nil
}
