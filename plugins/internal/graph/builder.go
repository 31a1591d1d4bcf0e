package graph

import (
	"math"
	"strings"

	"genebook/plugins/bio"
)

// Builder collects named nodes and edges into a graph, dropping and counting self-loops and
// repeats. Nodes and edges keep their order of appearance. The zero value is ready.
type Builder struct {
	SelfLoops, Repeats int

	graph bio.Graph
	nodes map[string]int32
	edges map[uint64]int32
	from  int32 // of the latest edge
}

// Node adds a node if it is new, and returns its position.
func (b *Builder) Node(name string) int32 {
	node, known := b.nodes[name]
	if !known {
		if b.nodes == nil {
			b.nodes, b.edges = map[string]int32{}, map[uint64]int32{}
		}
		name = strings.Clone(name) // it may be a view of a long line
		node = int32(len(b.graph.Nodes))
		b.nodes[name], b.graph.Nodes = node, append(b.graph.Nodes, name)
	}
	return node
}

// Edge joins two nodes, adding them if they are new. A repeat keeps the weight of larger size.
func (b *Builder) Edge(from, to string, weight float64) {
	if b.nodes == nil || b.graph.Nodes[b.from] != from { // files often list a node's edges together
		b.from = b.Node(from)
	}
	v, w := b.from, b.Node(to)
	if v == w {
		b.SelfLoops++
		return
	}
	v, w = min(v, w), max(v, w)
	key := uint64(v)<<32 | uint64(w)
	if at, known := b.edges[key]; known {
		b.Repeats++
		if edge := &b.graph.Edges[at]; math.Abs(weight) > math.Abs(edge.Weight) {
			edge.Weight = weight
		}
		return
	}
	b.edges[key] = int32(len(b.graph.Edges))
	b.graph.Edges = append(b.graph.Edges, bio.Edge{From: v, To: w, Weight: weight})
}

// Size returns the numbers of nodes and edges so far.
func (b *Builder) Size() (nodes, edges int) { return len(b.graph.Nodes), len(b.graph.Edges) }

// Graph returns what was collected. The builder must not be used afterwards.
func (b *Builder) Graph() *bio.Graph {
	g := b.graph
	return &g
}
