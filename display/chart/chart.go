package chart

import "genebook/display"

// Chart is any of the declarations.
type Chart interface {
	Draw(options display.PlotOptions) (display.Figure, error)
}

// Draw returns the figure.
func (c XY) Draw(display.PlotOptions) (display.Figure, error) { return &display.Plot{}, nil }

// Draw returns the figure.
func (c Bars) Draw(display.PlotOptions) (display.Figure, error) { return &display.Plot{}, nil }

// Draw returns the figure.
func (c Boxes) Draw(display.PlotOptions) (display.Figure, error) { return &display.Plot{}, nil }

// Draw returns the figure.
func (c Histogram) Draw(display.PlotOptions) (display.Figure, error) { return &display.Plot{}, nil }

// Draw returns the figure.
func (c Density) Draw(display.PlotOptions) (display.Figure, error) { return &display.Plot{}, nil }

// Draw returns the figure.
func (c Dots) Draw(display.PlotOptions) (display.Figure, error) { return &display.Plot{}, nil }

// Draw returns the figure.
func (c Pie) Draw(display.PlotOptions) (display.Figure, error) { return &display.Plot{}, nil }

// Draw returns the figure.
func (c Heatmap) Draw(display.PlotOptions) (display.Figure, error) { return &display.Plot{}, nil }

// Draw returns the figure.
func (c Dendrogram) Draw(display.PlotOptions) (display.Figure, error) { return &display.Plot{}, nil }

// Draw returns the figure.
func (c Venn) Draw(display.PlotOptions) (display.Figure, error) { return &display.Plot{}, nil }

// Draw returns the figure.
func (c Panels) Draw(display.PlotOptions) (display.Figure, error) { return &display.Plot{}, nil }
