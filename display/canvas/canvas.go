// Package canvas is the drawing surface of every figure: shapes, text, colours and legends on
// gonum/plot's vector graphics. Lengths are in points, from the top left corner.
package canvas

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
)

// Inch is an inch in points.
const Inch = 72.0

// vectorBudget is how many shapes a page holds before further dense layers become pixels.
// A shape takes about 130 bytes of SVG.
const vectorBudget = 2400

// verticesPerShape is how many corners of a line take the room of one shape.
const verticesPerShape = 9

// Point is a position on the page.
type Point struct{ X, Y float64 }

func (p Point) finite() bool { return !math.IsNaN(p.X+p.Y) && !math.IsInf(p.X+p.Y, 0) }

// Rect is an upright rectangle.
type Rect struct{ Left, Top, Right, Bottom float64 }

// Width returns the horizontal extent.
func (r Rect) Width() float64 { return r.Right - r.Left }

// Height returns the vertical extent.
func (r Rect) Height() float64 { return r.Bottom - r.Top }

// Center returns the middle.
func (r Rect) Center() Point { return Point{(r.Left + r.Right) / 2, (r.Top + r.Bottom) / 2} }

// Inset returns the rectangle with every side moved inwards.
func (r Rect) Inset(by float64) Rect {
	return Rect{r.Left + by, r.Top + by, r.Right - by, r.Bottom - by}
}

// Overlaps reports whether two rectangles share any area.
func (r Rect) Overlaps(s Rect) bool {
	return r.Left < s.Right && s.Left < r.Right && r.Top < s.Bottom && s.Top < r.Bottom
}

// Corners returns the outline, which ends where it began.
func (r Rect) Corners() []Point {
	return []Point{{r.Left, r.Top}, {r.Right, r.Top}, {r.Right, r.Bottom}, {r.Left, r.Bottom}, {r.Left, r.Top}}
}

// Pen is the look of a line.
type Pen struct {
	Color  color.NRGBA
	Width  float64
	Dashed bool
}

// Dot is a filled circle.
type Dot struct {
	Point
	Radius float64
	Color  color.NRGBA
}

// Canvas is a page being drawn. A shape with a coordinate that is not finite is left out.
type Canvas struct {
	target vg.Canvas
	bounds Rect
	layer  layer
	shapes int
}

// Bounds returns the whole page.
func (c *Canvas) Bounds() Rect { return c.bounds }

// Vector returns gonum's canvas, whose origin is the bottom left corner.
func (c *Canvas) Vector() vg.Canvas {
	if img, area := c.layer.take(); img != nil {
		c.target.DrawImage(vg.Rectangle{
			Min: c.point(Point{area.Left, area.Bottom}), Max: c.point(Point{area.Right, area.Top}),
		}, img)
	}
	return c.target
}

func (c *Canvas) point(p Point) vg.Point {
	return vg.Point{X: vg.Length(p.X), Y: vg.Length(c.bounds.Bottom - p.Y)}
}

// affords reports whether that many more shapes can stay vectors, and if so counts them.
func (c *Canvas) affords(shapes int) bool {
	if c.shapes+shapes > vectorBudget {
		return false
	}
	c.shapes += shapes
	return true
}

// path joins the points, with a gap at each one that is not finite.
func (c *Canvas) path(points []Point) vg.Path {
	path, joined := make(vg.Path, 0, len(points)+1), false
	for _, p := range points {
		switch {
		case !p.finite():
		case joined:
			path.Line(c.point(p))
		default:
			path.Move(c.point(p))
		}
		joined = p.finite()
	}
	return path
}

func (c *Canvas) stroke(pen Pen, path vg.Path) {
	if len(path) < 2 {
		return
	}
	target := c.Vector()
	target.SetColor(pen.Color)
	target.SetLineWidth(vg.Length(pen.Width))
	if pen.Dashed {
		target.SetLineDash([]vg.Length{3.5, 2.5}, 0)
		defer target.SetLineDash(nil, 0)
	}
	target.Stroke(path)
}

// Line joins a few points. It always stays a vector.
func (c *Canvas) Line(pen Pen, points ...Point) { c.stroke(pen, c.path(points)) }

// Lines draws a layer of lines, as pixels if it is dense.
func (c *Canvas) Lines(pen Pen, lines ...[]Point) {
	vertices := 0
	for _, line := range lines {
		vertices += len(line)
	}
	vector := c.affords(len(lines) + vertices/verticesPerShape)
	for _, line := range lines {
		// gonum's rasterizer takes quadratic time on a long line that goes to and fro.
		if pen.Dashed || vector && (!c.layer.direct || len(line) < 600 && len(lines) < 200) {
			c.Line(pen, line...)
			continue
		}
		for i := 1; i < len(line); i++ {
			c.layer.segment(line[i-1], line[i], pen)
		}
	}
}

// Polygon fills the area inside the points.
func (c *Canvas) Polygon(fill color.NRGBA, points ...Point) {
	if path := c.path(points); len(path) > 2 {
		path.Close()
		target := c.Vector()
		target.SetColor(fill)
		target.Fill(path)
	}
}

// Fill fills a rectangle.
func (c *Canvas) Fill(fill color.NRGBA, r Rect) { c.Polygon(fill, r.Corners()[:4]...) }

// Dots draws a layer of dots, as pixels if it is dense. A handful always stay vectors.
func (c *Canvas) Dots(dots ...Dot) {
	vector := (c.affords(len(dots)) || len(dots) == 1) && !c.layer.direct
	for _, dot := range dots {
		switch {
		case !dot.finite():
		case vector:
			var path vg.Path
			path.Move(c.point(Point{dot.X + dot.Radius, dot.Y}))
			path.Arc(c.point(dot.Point), vg.Length(dot.Radius), 0, 2*math.Pi)
			path.Close()
			target := c.Vector()
			target.SetColor(dot.Color)
			target.Fill(path)
		default:
			c.layer.segment(dot.Point, dot.Point, Pen{Color: dot.Color, Width: 2 * dot.Radius})
		}
	}
}

// Arrowhead draws the head of an arrow that comes from one point and ends at another.
func (c *Canvas) Arrowhead(fill color.NRGBA, from, to Point) {
	const length, half = 5.5, 2.2
	sin, cos := math.Sincos(math.Atan2(to.Y-from.Y, to.X-from.X))
	base := Point{to.X - length*cos, to.Y - length*sin}
	c.Polygon(fill, to, Point{base.X - half*sin, base.Y + half*cos}, Point{base.X + half*sin, base.Y - half*cos})
}

// Cells fills an area with a grid of opaque colours, as pixels if it is dense.
func (c *Canvas) Cells(area Rect, rows, columns int, at func(row, column int) color.NRGBA) {
	if c.layer.direct || !c.affords(rows*columns) {
		c.layer.cells(area, rows, columns, at)
		return
	}
	const bleed = 0.4 // under the next cell, or viewers show seams
	width, height := area.Width()/float64(columns), area.Height()/float64(rows)
	for row := range rows {
		for column := range columns {
			left, top := area.Left+float64(column)*width, area.Top+float64(row)*height
			c.Fill(at(row, column), Rect{left, top, min(left+width+bleed, area.Right), min(top+height+bleed, area.Bottom)})
		}
	}
}

// Arc returns points along a circle, between two angles in radians clockwise from the right.
func Arc(center Point, radius, from, to float64) []Point {
	points := make([]Point, 2+int(math.Abs(to-from)*20))
	for i := range points {
		sin, cos := math.Sincos(from + (to-from)*float64(i)/float64(len(points)-1))
		points[i] = Point{center.X + radius*cos, center.Y + radius*sin}
	}
	return points
}
