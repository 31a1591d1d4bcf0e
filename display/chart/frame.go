package chart

import (
	"genebook/display/canvas"
)

const (
	tickLength = 3.0
	tickGap    = 5.5  // from the axis to its ticks' labels
	legendGap  = 12.0 // from the data to the legend
	// leastTickRoom makes the axes of panels that stand one above another line up.
	leastTickRoom = 22.0
)

// frame is a pair of axes with their labels and legends.
type frame struct {
	x, y    scale
	legends canvas.Legends
	square  bool
	topDown bool    // the vertical axis starts at the top
	right   float64 // room kept between the data and the legends

	inner canvas.Rect // the data's area, once placed
}

// withLegends draws legends at the right of an area, and returns the rest.
func withLegends(c *canvas.Canvas, area canvas.Rect, legends canvas.Legends) canvas.Rect {
	if width := legends.Width(); width > 0 {
		legends.Draw(c, rect(area.Right-width, area.Top, area.Right, area.Bottom))
		area.Right -= width + legendGap
	}
	return area
}

// draw draws the axes and legends in an area, and returns the frame with its scales placed.
func (f frame) draw(c *canvas.Canvas, area canvas.Rect) frame {
	legendRoom := f.legends.Width()
	if legendRoom > 0 {
		legendRoom += legendGap
	}
	f.inner = rect(area.Left, area.Top+3, area.Right-max(legendRoom+f.right, 7), area.Bottom-labelRoom(f.x.Label)-tickGap)
	yTicks, rows := f.verticalTicks(f.inner.Height()-tickSize, area.Width())
	f.inner.Left += labelRoom(f.y.Label) + tickGap + rows.depth
	columns := names{depth: tickSize}
	if len(f.x.Names) > 0 {
		columns = nameRow(f.x.Names, f.inner.Width()/(f.x.high-f.x.low), area.Height()*0.33, f.inner.Left-area.Left)
	}
	f.inner.Bottom -= columns.depth
	f.inner.Right, f.inner.Bottom = max(f.inner.Right, f.inner.Left+10), max(f.inner.Bottom, f.inner.Top+10)
	if f.square {
		side := min(f.inner.Width(), f.inner.Height())
		area.Bottom -= f.inner.Height() - side
		f.inner.Right, f.inner.Bottom = f.inner.Left+side, f.inner.Top+side
	}
	f.x.from, f.x.to, f.y.from, f.y.to = f.inner.Left, f.inner.Right, f.inner.Bottom, f.inner.Top
	if f.topDown {
		f.y.from, f.y.to = f.y.to, f.y.from
	}

	axis := pen(Black, 0.7)
	c.Line(axis, pt(f.inner.Left, f.inner.Top), pt(f.inner.Left, f.inner.Bottom), pt(f.inner.Right, f.inner.Bottom))
	for i := range rows.lines {
		c.Line(axis, pt(f.inner.Left-tickLength, f.y.at(yTicks[i])), pt(f.inner.Left, f.y.at(yTicks[i])))
	}
	rows.drawColumn(c, f.inner.Left-tickGap, func(i int) float64 { return f.y.at(yTicks[i]) })
	f.drawHorizontalTicks(c, columns)
	drawLabels(c, area, f.inner, f.x.Label, f.y.Label)
	f.legends.Draw(c, rect(f.inner.Right+f.right+legendGap, f.inner.Top, area.Right, area.Bottom))
	return f
}

func (f frame) verticalTicks(height, width float64) (values []float64, labels names) {
	if len(f.y.Names) > 0 {
		for i := range f.y.Names {
			values = append(values, float64(i))
		}
		return values, nameColumn(f.y.Names, height/(f.y.high-f.y.low), width*0.45)
	}
	var texts []string
	for _, tick := range f.y.ticks(height / 36) {
		values, texts = append(values, tick.Value), append(texts, tick.Label)
	}
	labels = nameColumn(texts, 10, width)
	labels.depth = max(labels.depth, leastTickRoom)
	return values, labels
}

func (f frame) drawHorizontalTicks(c *canvas.Canvas, columns names) {
	position := func(i int) float64 { return f.x.at(float64(i)) }
	if len(f.x.Names) == 0 {
		ticks := f.x.ticks(f.inner.Width() / 46)
		columns.style = canvas.Style{Size: tickSize, Align: canvas.Middle}
		for _, tick := range ticks {
			columns.lines = append(columns.lines, []string{tick.Label})
		}
		position = func(i int) float64 { return f.x.at(ticks[i].Value) }
	}
	for i, lines := range columns.lines {
		if len(lines) > 0 {
			c.Line(pen(Black, 0.7), pt(position(i), f.inner.Bottom), pt(position(i), f.inner.Bottom+tickLength))
		}
	}
	columns.drawRow(c, f.inner.Bottom+tickGap-1, position)
}

func (f frame) at(x, y float64) canvas.Point { return pt(f.x.at(x), f.y.at(y)) }

func referencePen() canvas.Pen {
	return canvas.Pen{Color: canvas.Slate.Solid(), Width: 0.6, Dashed: true}
}

// drawLines draws the axes' reference lines.
func (f frame) drawLines(c *canvas.Canvas) {
	for _, x := range f.x.Lines {
		if f.x.holds(x) {
			c.Line(referencePen(), pt(f.x.at(x), f.inner.Top), pt(f.x.at(x), f.inner.Bottom))
		}
	}
	for _, y := range f.y.Lines {
		if f.y.holds(y) {
			c.Line(referencePen(), pt(f.inner.Left, f.y.at(y)), pt(f.inner.Right, f.y.at(y)))
		}
	}
}
