package chart

import (
	"math"
	"slices"
	"strings"

	"genebook/display/canvas"
)

// The sizes of text.
const (
	labelSize    = 9.5
	tickSize     = 8.5
	smallestSize = 5.0
)

// names is a row or a column of evenly spaced names, fitted into the room there is.
type names struct {
	style canvas.Style
	lines [][]string // nil for a name that is left out
	depth float64    // the room taken, away from the axis
}

// nameColumn fits names one below another. It is empty if they would be too small to read.
func nameColumn(texts []string, slot, widest float64) names {
	n := names{style: canvas.Style{Size: min(tickSize, slot*0.95), Align: canvas.End}}
	if n.style.Size < smallestSize {
		return names{}
	}
	for _, text := range texts {
		lines := n.style.Wrap(text, widest, min(max(int(slot/n.style.Leading()), 1), 2))
		n.lines, n.depth = append(n.lines, lines), max(n.depth, n.style.Width(lines...))
	}
	return n
}

// nameRow fits names side by side: level if they have room, and otherwise turned.
// A slanted name may reach that far to the left of the first slot.
func nameRow(texts []string, slot, deepest, overhang float64) names {
	level := names{style: canvas.Style{Size: tickSize, Align: canvas.Middle}}
	for _, text := range texts {
		if slot < 8 {
			break
		}
		lines := level.style.Wrap(text, slot-3, 3)
		if slices.ContainsFunc(lines, func(line string) bool { return strings.HasSuffix(line, "…") }) {
			break
		}
		level.lines = append(level.lines, lines)
		level.depth = max(level.depth, level.style.Leading()*float64(len(lines)))
	}
	if len(level.lines) == len(texts) {
		return level
	}
	turned := nameColumn(texts, min(slot, tickSize*1.3), deepest)
	turned.style.Angle = 90
	fits := slot >= 15
	for i := 0; fits && i < len(turned.lines); i++ {
		fits = turned.style.Width(turned.lines[i]...)*math.Sqrt2/2 <= overhang+(float64(i)+0.5)*slot
	}
	if fits {
		turned.style.Angle, turned.depth = 45, turned.depth*math.Sqrt2/2+5
	}
	return turned
}

// drawRow draws the names below a height.
func (n names) drawRow(c *canvas.Canvas, top float64, x func(i int) float64) {
	for i, lines := range n.lines {
		at := pt(x(i), top)
		switch n.style.Angle {
		case 0:
			at.Y += n.style.Leading() * float64(len(lines)) / 2
		case 45:
			at.Y += 2
		}
		c.Text(n.style, at, lines...)
	}
}

func (n names) drawColumn(c *canvas.Canvas, x float64, y func(i int) float64) {
	for i, lines := range n.lines {
		c.Text(n.style, pt(x, y(i)), lines...)
	}
}

// labelRoom returns the room that an axis label takes.
func labelRoom(label string) float64 {
	if label == "" {
		return 0
	}
	return labelSize + 6
}

// drawLabels draws the axis labels at the left and the foot of outer, centred on inner.
func drawLabels(c *canvas.Canvas, outer, inner canvas.Rect, x, y string) {
	draw := func(text string, at canvas.Point, angle, room float64) {
		style := canvas.Style{Size: labelSize, Align: canvas.Middle, Angle: angle}
		style.Size *= min(max(room/style.Width(text), 0.72), 1)
		c.Text(style, at, style.Fit(text, room+1))
	}
	middle := inner.Center()
	if x != "" {
		draw(x, pt(middle.X, outer.Bottom-labelSize/2), 0, 2*min(middle.X-outer.Left, outer.Right-middle.X))
	}
	if y != "" {
		draw(y, pt(outer.Left+labelSize/2, middle.Y), 90, 2*min(middle.Y-outer.Top, outer.Bottom-middle.Y)+8)
	}
}
