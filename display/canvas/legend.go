package canvas

import (
	"fmt"
	"image/color"
	"slices"
)

const (
	legendText   = 8.0
	legendWidest = 130.0 // of a label
	legendGap    = 9.0
	keyWidth     = 18.0
	rampHeight   = 72.0
	mostKeys     = 40
)

// Shape is the sample that a legend shows of a series.
type Shape int

// The shapes.
const (
	Round Shape = iota
	Square
	Stroke
	Dashes
)

// Key is one entry of a legend.
type Key struct {
	Label  string
	Color  color.NRGBA
	Shape  Shape
	Radius float64 // of a round one, if it matters
}

// Legend explains colours or sizes, by keys or by a colour bar.
type Legend struct {
	Title string
	Keys  []Key
	Ramp  *Ramp
}

// As returns the legend with every key in one shape.
func (l Legend) As(shape Shape) Legend {
	l.Keys = slices.Clone(l.Keys)
	for i := range l.Keys {
		l.Keys[i].Shape = shape
	}
	return l
}

func (l Legend) empty() bool { return len(l.Keys) == 0 && l.Ramp == nil }

func (l Legend) heading() []string {
	return Style{Size: legendText, Bold: true}.Wrap(l.Title, 90, 3)
}

func (l Legend) ticks() []Tick {
	return Ticks(l.Ramp.Min, l.Ramp.Max, Step(l.Ramp.Max-l.Ramp.Min, 4))
}

func (k Key) lines() []string { return Style{Size: legendText}.Wrap(k.Label, legendWidest, 2) }

func (k Key) height() float64 {
	return max(2.4+9.6*float64(max(1, len(k.lines()))), 2*k.Radius+2)
}

// Legends stand one below another, beside the data.
type Legends []Legend

// Width returns the room that the legends need; zero if all are empty.
func (legends Legends) Width() float64 {
	text, width := Style{Size: legendText}, 0.0
	for _, l := range legends {
		if l.empty() {
			continue
		}
		width = max(width, Style{Size: legendText, Bold: true}.Width(l.heading()...))
		for _, key := range l.Keys[:min(len(l.Keys), mostKeys)] {
			width = max(width, keyWidth+text.Width(key.lines()...))
		}
		if len(l.Keys) > 8 {
			width = max(width, text.Width("and 000 more"))
		}
		if l.Ramp != nil {
			for _, tick := range l.ticks() {
				width = max(width, keyWidth+text.Width(tick.Label))
			}
		}
	}
	return width
}

// Height returns the room that the legends would like.
func (legends Legends) Height() float64 { return legends.height(mostKeys - 1) }

// height returns the room needed with at most that many keys in each legend.
func (legends Legends) height(keys int) float64 {
	height := -legendGap
	for _, l := range legends {
		if l.empty() {
			continue
		}
		height += legendGap + 10*float64(len(l.heading())) + 2
		for _, key := range l.Keys[:min(len(l.Keys), keys+1)] {
			height += key.height()
		}
		if l.Ramp != nil {
			height += rampHeight + 8
		}
	}
	return height
}

// Draw draws the legends from the top left of an area. Keys that find no room are counted.
func (legends Legends) Draw(c *Canvas, area Rect) {
	keys := mostKeys - 1
	for keys > 3 && legends.height(keys) > area.Height() {
		keys--
	}
	at := Point{area.Left, area.Top}
	for _, l := range legends {
		if l.empty() {
			continue
		}
		for _, line := range l.heading() {
			c.Text(Style{Size: legendText, Bold: true}, Point{at.X, at.Y + 5}, line)
			at.Y += 10
		}
		at.Y += 2
		if l.Ramp != nil {
			l.drawRamp(c, Rect{at.X + 1, at.Y + 4, at.X + 11, at.Y + 4 + rampHeight})
			at.Y += rampHeight + 8
		}
		for i, key := range l.Keys {
			middle := Point{at.X + 7, at.Y + key.height()/2}
			at.Y += key.height()
			if i == keys && len(l.Keys) > keys+1 {
				c.Text(Style{Size: legendText, Color: Slate}, Point{at.X, middle.Y}, fmt.Sprintf("and %d more", len(l.Keys)-i))
				break
			}
			key.draw(c, middle)
		}
		at.Y += legendGap
	}
}

func (k Key) draw(c *Canvas, at Point) {
	switch {
	case k.Shape == Square:
		c.Fill(k.Color, Rect{at.X, at.Y, at.X, at.Y}.Inset(-4.2))
	case k.Shape != Round:
		c.Line(Pen{k.Color, 1.5, k.Shape == Dashes}, Point{at.X - 7, at.Y}, Point{at.X + 7, at.Y})
	case k.Radius > 0:
		c.Dots(Dot{at, k.Radius, k.Color})
	default:
		c.Dots(Dot{at, 3, k.Color})
	}
	c.Text(Style{Size: legendText}, Point{at.X - 7 + keyWidth, at.Y}, k.lines()...)
}

func (l Legend) drawRamp(c *Canvas, bar Rect) {
	const steps = 48
	r := l.Ramp
	for step := range steps {
		slice := bar
		slice.Top += bar.Height() * float64(step) / steps
		slice.Bottom = min(bar.Bottom, slice.Top+2*bar.Height()/steps)
		c.Fill(r.At(r.Max-(r.Max-r.Min)*(float64(step)+0.5)/steps), slice)
	}
	for _, tick := range l.ticks() {
		y := bar.Bottom - bar.Height()*(tick.Value-r.Min)/(r.Max-r.Min)
		c.Line(Pen{Color: Black.Solid(), Width: 0.5}, Point{bar.Right, y}, Point{bar.Right + 2.5, y})
		c.Text(Style{Size: legendText}, Point{bar.Right + 5, y}, tick.Label)
	}
}
