package layout

import (
	"cmp"
	"maps"
	"slices"

	"genebook/display/canvas"
)

// Layered puts every node below those that lead to it, given each node's predecessors.
// Neighbours in a layer are at least 1 apart, and so are the layers. A cycle is cut somewhere.
func Layered(before Graph) []canvas.Point {
	depth := slices.Repeat([]int{-1}, len(before))
	var find func(node int) int
	find = func(node int) int {
		if depth[node] < 0 {
			depth[node] = 0
			for _, earlier := range before[node] {
				depth[node] = max(find(earlier)+1, depth[node])
			}
		}
		return depth[node]
	}
	after := make(Graph, len(before))
	for node := range before {
		find(node)
		for _, earlier := range before[node] {
			after[earlier] = append(after[earlier], node)
		}
	}
	layers := map[int][]int{}
	for node := range before {
		if len(before[node]) == 0 && len(after[node]) > 0 { // a source stands just above its first use
			depth[node] = depth[slices.MinFunc(after[node], func(a, b int) int { return depth[a] - depth[b] })] - 1
		}
		layers[depth[node]] = append(layers[depth[node]], node)
	}
	points, levels := make([]canvas.Point, len(before)), slices.Sorted(maps.Keys(layers))
	for _, neighbours := range []Graph{before, after, before, after, before} {
		for _, level := range levels {
			arrange(layers[level], neighbours, points)
		}
		slices.Reverse(levels)
	}
	for node := range points {
		points[node].Y = float64(depth[node])
	}
	return points
}

// arrange moves each node of a layer as near to the middle of its neighbours as there is room.
func arrange(layer []int, neighbours Graph, points []canvas.Point) {
	wanted := make(map[int]float64, len(layer))
	for _, node := range layer {
		if len(neighbours[node]) == 0 {
			wanted[node] = points[node].X
		}
		for _, other := range neighbours[node] {
			wanted[node] += points[other].X / float64(len(neighbours[node]))
		}
	}
	slices.SortStableFunc(layer, func(a, b int) int { return cmp.Compare(wanted[a], wanted[b]) })
	drift := 0.0
	for i, node := range layer {
		if points[node].X = wanted[node]; i > 0 {
			points[node].X = max(wanted[node], points[layer[i-1]].X+1)
		}
		drift += (points[node].X - wanted[node]) / float64(len(layer))
	}
	for _, node := range layer {
		points[node].X -= drift
	}
}
