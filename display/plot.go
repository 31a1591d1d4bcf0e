package display

import (
	"context"
	"io"
)

// Plot is a chart.
type Plot struct{}

func (*Plot) Kind() string                                     { return "plot" }
func (*Plot) Summary() string                                  { return "plot" }
func (p *Plot) Show(context.Context) ([]Output, error)         { return []Output{p}, nil }
func (*Plot) Render(context.Context, Settings) (Bundle, error) { return Bundle{Text: "plot"}, nil }
func (*Plot) Formats() []string                                { return nil }
func (*Plot) Save(context.Context, io.Writer, string) error    { return nil }
