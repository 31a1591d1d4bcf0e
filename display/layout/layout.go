// Package layout places the nodes of a graph. The same graph always gets the same places.
package layout

import (
	"cmp"
	"context"
	"math"
	"slices"

	"genebook/display/canvas"
)

// linkLength is the distance that a link tries to keep.
const linkLength = 30.0

// Graph lists each node's neighbours.
type Graph [][]int

// Join links two nodes in both directions.
func (g Graph) Join(a, b int) { g[a], g[b] = append(g[a], b), append(g[b], a) }

// reach visits the nodes that start leads to, nearest first. It sets their steps, which must be -1.
func (g Graph) reach(start int, steps []int) []int {
	steps[start] = 0
	queue := []int{start}
	for i := 0; i < len(queue); i++ {
		for _, next := range g[queue[i]] {
			if steps[next] < 0 {
				steps[next], queue = steps[queue[i]]+1, append(queue, next)
			}
		}
	}
	return queue
}

// piece is a connected part, laid out by itself.
type piece struct {
	nodes  []int
	points []canvas.Point
	box    canvas.Rect
}

// Organic lays each connected part out by forces, and packs the parts, largest first,
// into about the given ratio of width to height.
func Organic(ctx context.Context, g Graph, ratio float64) ([]canvas.Point, error) {
	steps, local := slices.Repeat([]int{-1}, len(g)), make([]int, len(g))
	var pieces []piece
	for start := range g {
		if steps[start] >= 0 {
			continue
		}
		nodes := g.reach(start, steps)
		for i, node := range nodes {
			local[node] = i
		}
		part := make(Graph, len(nodes))
		for i, node := range nodes {
			for _, next := range g[node] {
				part[i] = append(part[i], local[next])
			}
		}
		points := sketch(part)
		if err := relax(ctx, part, points); err != nil {
			return nil, err
		}
		level(points)
		pieces = append(pieces, piece{nodes, points, Bounds(points).Inset(-0.6 * linkLength)})
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(len(b.nodes), len(a.nodes)) })
	return pack(pieces, len(g), ratio), nil
}

// Bounds returns the smallest rectangle around the points.
func Bounds(points []canvas.Point) canvas.Rect {
	box := canvas.Rect{Left: math.Inf(1), Top: math.Inf(1), Right: math.Inf(-1), Bottom: math.Inf(-1)}
	for _, p := range points {
		box = canvas.Rect{Left: min(box.Left, p.X), Top: min(box.Top, p.Y), Right: max(box.Right, p.X), Bottom: max(box.Bottom, p.Y)}
	}
	return box
}

// level turns the points so that their longest direction is horizontal.
func level(points []canvas.Point) {
	var x, y, xx, yy, xy float64
	for _, p := range points {
		x, y, xx, yy, xy = x+p.X, y+p.Y, xx+p.X*p.X, yy+p.Y*p.Y, xy+p.X*p.Y
	}
	n := float64(len(points))
	sin, cos := math.Sincos(math.Atan2(2*(xy-x*y/n), xx-x*x/n-yy+y*y/n) / 2)
	for i, p := range points {
		points[i] = canvas.Point{X: p.X*cos + p.Y*sin, Y: p.Y*cos - p.X*sin}
	}
}

// pack tries several widths, and keeps the arrangement that can be shown largest.
func pack(pieces []piece, n int, ratio float64) []canvas.Point {
	area, widest := 0.0, 0.0
	for _, p := range pieces {
		area, widest = area+p.box.Width()*p.box.Height(), max(widest, p.box.Width())
	}
	var best []canvas.Point
	smallest := math.Inf(1)
	for stretch := 0.8; stretch < 1.8; stretch += 0.1 {
		points := stack(pieces, n, max(widest, stretch*math.Sqrt(area*ratio)))
		if box := Bounds(points); max(box.Width(), box.Height()*ratio) < smallest {
			best, smallest = points, max(box.Width(), box.Height()*ratio)
		}
	}
	return best
}

// stack puts each piece as high, and then as far left, as the skyline of those before allows.
func stack(pieces []piece, n int, width float64) []canvas.Point {
	step := max(linkLength/5, width/300)
	points, skyline := make([]canvas.Point, n), make([]float64, int(width/step)+2)
	for _, p := range pieces {
		span, left, top := int(math.Ceil(p.box.Width()/step)), 0, math.Inf(1)
		for at := 0; at+span <= len(skyline); at++ {
			if skyline[at] < top {
				if height := slices.Max(skyline[at : at+span]); height < top {
					left, top = at, height
				}
			}
		}
		for at := range span {
			skyline[left+at] = top + p.box.Height()
		}
		for i, node := range p.nodes {
			points[node] = canvas.Point{X: p.points[i].X - p.box.Left + float64(left)*step, Y: p.points[i].Y - p.box.Top + top}
		}
	}
	return points
}

// Separate nudges dots apart until they do not overlap, as far as the area allows.
func Separate(dots []canvas.Dot, area canvas.Rect) {
	const gap = 1.2
	order, largest := make([]*canvas.Dot, len(dots)), 0.0
	for i := range dots {
		order[i], largest = &dots[i], max(largest, dots[i].Radius)
	}
	for round, moved := 0, true; moved && round < 40; round++ {
		moved = false
		slices.SortStableFunc(order, func(a, b *canvas.Dot) int { return cmp.Compare(a.X, b.X) })
		for i, a := range order {
			for _, b := range order[i+1:] {
				if b.X-a.X > a.Radius+largest+gap {
					break
				}
				dx, dy, room := b.X-a.X, b.Y-a.Y+1e-3, a.Radius+b.Radius+gap
				if squared := dx*dx + dy*dy; squared < 0.95*room*room {
					push := (room/math.Sqrt(squared+1e-12) - 1) / 2
					a.X, a.Y, b.X, b.Y, moved = a.X-dx*push, a.Y-dy*push, b.X+dx*push, b.Y+dy*push, true
				}
			}
		}
		for _, dot := range order {
			dot.X, dot.Y = min(max(dot.X, area.Left), area.Right), min(max(dot.Y, area.Top), area.Bottom)
		}
	}
}
