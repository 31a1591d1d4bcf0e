package display

import (
	"cmp"
	"context"
	"io"
	"math"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"genebook/display/canvas"
	"genebook/display/suggest"
)

// cssPixels is the number of CSS pixels in a point.
const cssPixels = 96 / canvas.Inch

// Plot is a finished chart. Package chart makes the usual kinds.
type Plot struct {
	description string
	page        canvas.Page
}

// NewPlot returns a plot of a page. The description stands for it where only text is shown.
func NewPlot(description string, page canvas.Page) *Plot {
	return &Plot{description: strings.Join(strings.Fields(Printable(description)), " "), page: page}
}

// WrapPlot returns a figure, 6 by 4 inches, of a plot made with gonum/plot.
// The plot must not change afterwards.
func WrapPlot(p *plot.Plot) *Plot {
	const width, height = 6 * canvas.Inch, 4 * canvas.Inch
	var drawing sync.Mutex // gonum adjusts the axes as it draws
	return NewPlot(strings.TrimSuffix("plot: "+p.Title.Text, ": "), canvas.Page{Width: width, Height: height, Paint: func(c *canvas.Canvas) {
		drawing.Lock()
		defer drawing.Unlock()
		p.Draw(draw.Crop(draw.NewCanvas(c.Vector(), width, height), 6, -10, 6, -6))
	}})
}

// PageSize returns the size in points that the user asked for in inches, or else the given one.
func (o PlotOptions) PageSize(width, height float64) (float64, float64) {
	bound := func(points float64) float64 { return math.Round(min(max(points, 1.5*canvas.Inch), 20*canvas.Inch)) }
	return bound(cmp.Or(o.Width*canvas.Inch, width)), bound(cmp.Or(o.Height*canvas.Inch, height))
}

// Kind names the type for users.
func (*Plot) Kind() string { return "plot" }

// Summary says what is drawn.
func (p *Plot) Summary() string { return p.description }

// Show shows the plot.
func (p *Plot) Show(context.Context) ([]Output, error) { return []Output{p}, nil }

// Render gives the description, a PNG and, unless the settings say otherwise, an SVG.
func (p *Plot) Render(ctx context.Context, settings Settings) (Bundle, error) {
	if err := ctx.Err(); err != nil {
		return Bundle{}, err
	}
	bundle := Bundle{
		Text:  "[" + p.description + "]",
		Width: int(math.Round(p.page.Width * cssPixels)), Height: int(math.Round(p.page.Height * cssPixels)),
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		bundle.PNG, err = p.page.Preview()
		return err
	})
	if settings.Figures != "png" {
		group.Go(func() error {
			svg, err := p.page.SVG(canvas.ScreenDPI)
			bundle.SVG = string(svg)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Bundle{}, err
	}
	return bundle, nil
}

// Formats lists the file formats of a plot.
func (*Plot) Formats() []string { return []string{"svg", "png", "pdf"} }

// Save writes the plot. Pixels are at 300 to the inch.
func (p *Plot) Save(ctx context.Context, w io.Writer, format string) error {
	var content []byte
	err := ctx.Err()
	switch {
	case err != nil:
	case format == "svg":
		content, err = p.page.SVG(canvas.PrintDPI)
	case format == "png":
		content, err = p.page.PNG()
	case format == "pdf":
		content, err = p.page.PDF()
	default:
		err = suggest.Unknown("plot format", format, p.Formats())
	}
	if err == nil {
		_, err = w.Write(content)
	}
	return err
}
