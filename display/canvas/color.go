package canvas

// Color is "#rrggbb" or a colour's name.
type Color string

// The colours.
const (
	Blue   Color = "#0072b2"
	Red    Color = "#d55e00"
	Green  Color = "#009e73"
	Orange Color = "#e69f00"
	Purple Color = "#cc79a7"
	Sky    Color = "#56b4e9"
	Grey   Color = "#b3b3b3"
	Black  Color = "#222222"
)
