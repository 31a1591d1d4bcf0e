package bio

import "fmt"

// Go in a cell can fill in a value's fields, so what commands assume of them is checked here.

// Check reports whether the fields agree with each other.
func (g *Graph) Check() error {
	if node, ok := Repeated(g.Nodes); ok {
		return fmt.Errorf("two nodes are named %q", node)
	}
	if g.Attributes != nil && g.Attributes.Len() != len(g.Nodes) {
		return fmt.Errorf("%d nodes have %d rows of attributes", len(g.Nodes), g.Attributes.Len())
	}
	seen := make(map[[2]int32]bool, len(g.Edges))
	for _, edge := range g.Edges {
		ends := [2]int32{edge.From, edge.To}
		switch {
		case edge.From < 0 || edge.From >= edge.To || int(edge.To) >= len(g.Nodes):
			return fmt.Errorf("an edge has From %d and To %d; they need 0 <= From < To < %d", edge.From, edge.To, len(g.Nodes))
		case seen[ends]:
			return fmt.Errorf("two edges join %q and %q", g.Nodes[edge.From], g.Nodes[edge.To])
		}
		seen[ends] = true
	}
	return nil
}

// Check reports whether each set has distinct genes.
func (s *GeneSets) Check() error {
	for _, set := range s.Sets {
		if gene, ok := Repeated(set.Genes); ok {
			return fmt.Errorf("set %q has %q twice; bio.Distinct removes repeats", set.ID, gene)
		}
	}
	return nil
}

// Check reports whether the genes are distinct.
func (l *GeneList) Check() error {
	if gene, ok := Repeated(l.Genes); ok {
		return fmt.Errorf("it has %q twice; bio.NewGeneList removes repeats", gene)
	}
	return nil
}
