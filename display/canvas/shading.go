package canvas

// Shading colours items by group or by a number. Set Groups or Values, one for each item.
type Shading struct {
	Title  string
	Groups []string         // "" is missing
	Order  []string         // the groups' order in the legend; that of appearance if nil
	Colors map[string]Color // fixed colours of some groups
	// Literal says that the groups are colours' names, such as WGCNA's, and need no legend.
	Literal bool

	Values    []float64
	Diverging bool    // blue to red around zero
	Min, Max  float64 // the colours' range, if Min is below Max
}

// Sizing sets the areas of points by a number, one for each item.
type Sizing struct {
	Title  string
	Values []float64
}
