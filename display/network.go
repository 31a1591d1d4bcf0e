package display

// Link joins two rows of a network's nodes.
type Link struct {
	From, To int32
	Weight   float64 // a negative one is drawn in another colour
}

// Network is a figure of nodes and links.
type Network struct {
	Plot
	Title string
	// Nodes has a row for each node. The first column names it; the rest are its details.
	Nodes *Table
	Links []Link
	// Weight names what the links' weights are; "" if they have none.
	Weight string
	// ColorBy, SizeBy and LabelBy name columns of Nodes, or are empty.
	ColorBy, SizeBy, LabelBy string
	// Directed draws arrows, with the nodes in layers from top to bottom.
	Directed bool
}

// Draw returns the figure, with the user's wishes applied.
func (n Network) Draw(options PlotOptions) (Figure, error) { return &n, nil }
