package display

import "context"

// Figure is a finished picture: a plot or a drawn network. It is a value in its own right.
type Figure interface {
	Output
	Saver
	Kind() string
	Summary() string
	Show(ctx context.Context) ([]Output, error)
}

// Picture is one way to draw a value.
type Picture struct {
	Name    string // the KIND of %plot VALUE KIND
	Summary string
	Draw    func(ctx context.Context, options PlotOptions) (Figure, error)
}

// Pictured is a value that can be drawn. Its first picture is the default.
type Pictured interface {
	Pictures() []Picture
}

// TablePicture is a way to draw a table. It stays with the table through filtering and
// sorting, for as long as the columns that it needs are there.
type TablePicture struct {
	Name    string
	Summary string
	Needs   []string
	Draw    func(ctx context.Context, table *Table, options PlotOptions) (Figure, error)
}

// PlotOptions are a user's wishes for a picture. A zero field leaves the choice to the picture.
type PlotOptions struct {
	// Items name what to draw or to label: rows, nodes, columns or groups.
	Items []string

	X      string    `option:"x" complete:"column" help:"column on the horizontal axis"`
	Y      []string  `option:"y" complete:"column" split:"," help:"columns on the vertical axis"`
	Color  string    `option:"color" complete:"column" help:"column that sets colour or forms groups"`
	Size   string    `option:"size" complete:"column" help:"column that sets the size of points or nodes"`
	Label  string    `option:"label" complete:"column" help:"column that labels points or bars"`
	Top    int       `option:"top" min:"0" max:"500" help:"how many items to draw or label"`
	Bins   int       `option:"bins" min:"0" max:"500" help:"number of bars in a histogram"`
	XLines []float64 `option:"xline" help:"thresholds to mark on the horizontal axis"`
	YLines []float64 `option:"yline" help:"thresholds to mark on the vertical axis"`
	FDR    *float64  `option:"fdr" min:"0" max:"1" help:"adjusted p below which a point counts as a hit"`
	Log2FC *float64  `option:"log2fc" min:"0" help:"absolute log2 fold change above which a point counts as a hit"`
	Title  string    `option:"title" help:"title above the picture"`
	XLabel string    `option:"xlabel" help:"label of the horizontal axis"`
	YLabel string    `option:"ylabel" help:"label of the vertical axis"`
	Width  float64   `option:"width" min:"0" max:"20" help:"width in inches"`
	Height float64   `option:"height" min:"0" max:"20" help:"height in inches"`
}
