package chart

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"genebook/display"
	"genebook/display/canvas"
)

// The usual size of a figure, and its blank edge.
const (
	usualWidth  = 6 * canvas.Inch
	usualHeight = 4 * canvas.Inch
	margin      = 8.0
)

// Chart is any of the declarations.
type Chart interface {
	Draw(options display.PlotOptions) (display.Figure, error)
	prepare(options display.PlotOptions) (drawing, error)
}

// drawing is a chart whose numbers are worked out, ready to be painted at any size.
type drawing struct {
	kind, title, note string
	subject           string  // stands for a missing title in the description
	width, height     float64 // preferred; the usual if zero
	paint             func(c *canvas.Canvas, area canvas.Rect)
}

func (d drawing) description() string {
	return strings.TrimSuffix(d.kind+": "+cmp.Or(d.title, d.subject), ": ")
}

func figure(chart Chart, options display.PlotOptions) (display.Figure, error) {
	d, err := chart.prepare(options)
	if err != nil {
		return nil, err
	}
	d.title = cmp.Or(options.Title, d.title)
	width, height := options.PageSize(cmp.Or(d.width, usualWidth), cmp.Or(d.height, usualHeight))
	return display.NewPlot(d.description(), canvas.Page{Width: width, Height: height, Paint: func(c *canvas.Canvas) {
		d.paint(c, c.Caption(c.Bounds().Inset(margin), d.title, d.note))
	}}), nil
}

// with returns the axis with the user's label and lines.
func (a Axis) with(label string, lines []float64) Axis {
	a.Label = cmp.Or(label, a.Label)
	if len(lines) > 0 {
		a.Lines = lines
	}
	return a
}

// agree checks that each list that is in use has n entries.
func agree(n int, lengths ...int) error {
	for _, length := range lengths {
		if length != 0 && length != n {
			return fmt.Errorf("cannot draw %s beside a list of %d", display.Count(n, "item"), length)
		}
	}
	return nil
}

var errNothing = errors.New("there is nothing to draw: no rows have values")

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// namer gives each name a colour and one key in a legend.
type namer struct {
	legend canvas.Legend
	colors map[string]Color
}

func (n *namer) color(name string, fixed Color, shape canvas.Shape) color.NRGBA {
	if name == "" {
		return cmp.Or(fixed, Blue).Solid()
	}
	if _, ok := n.colors[name]; !ok {
		if n.colors == nil {
			n.colors = map[string]Color{}
		}
		n.colors[name] = cmp.Or(fixed, canvas.Nth(len(n.colors)))
		n.legend.Keys = append(n.legend.Keys, canvas.Key{Label: name, Color: n.colors[name].Solid(), Shape: shape})
	}
	return cmp.Or(fixed, n.colors[name]).Solid()
}

// ifSeveral returns the legend, unless it would only name the one series.
func (n *namer) ifSeveral() canvas.Legend {
	if len(n.legend.Keys) < 2 {
		return canvas.Legend{}
	}
	return n.legend
}

func pt(x, y float64) canvas.Point { return canvas.Point{X: x, Y: y} }

func rect(left, top, right, bottom float64) canvas.Rect {
	return canvas.Rect{Left: left, Top: top, Right: right, Bottom: bottom}
}

func pen(c Color, width float64) canvas.Pen { return canvas.Pen{Color: c.Solid(), Width: width} }

// Draw returns the figure.
func (c XY) Draw(options display.PlotOptions) (display.Figure, error) { return figure(c, options) }

// Draw returns the figure.
func (c Bars) Draw(options display.PlotOptions) (display.Figure, error) { return figure(c, options) }

// Draw returns the figure.
func (c Boxes) Draw(options display.PlotOptions) (display.Figure, error) { return figure(c, options) }

// Draw returns the figure.
func (c Histogram) Draw(options display.PlotOptions) (display.Figure, error) {
	return figure(c, options)
}

// Draw returns the figure.
func (c Density) Draw(options display.PlotOptions) (display.Figure, error) { return figure(c, options) }

// Draw returns the figure.
func (c Dots) Draw(options display.PlotOptions) (display.Figure, error) { return figure(c, options) }

// Draw returns the figure.
func (c Pie) Draw(options display.PlotOptions) (display.Figure, error) { return figure(c, options) }

// Draw returns the figure.
func (c Heatmap) Draw(options display.PlotOptions) (display.Figure, error) { return figure(c, options) }

// Draw returns the figure.
func (c Dendrogram) Draw(options display.PlotOptions) (display.Figure, error) {
	return figure(c, options)
}

// Draw returns the figure.
func (c Venn) Draw(options display.PlotOptions) (display.Figure, error) { return figure(c, options) }

// Draw returns the figure.
func (c Panels) Draw(options display.PlotOptions) (display.Figure, error) { return figure(c, options) }
