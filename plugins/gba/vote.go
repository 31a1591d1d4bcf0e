package gba

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"genebook/plugins/bio"
)

// Network holds the absolute weights of a graph's edges, node by node.
type Network struct {
	// Degree is the sum of a node's weights, with 1 for itself, as on a correlation matrix's diagonal.
	Degree []float64

	neighbours [][]int32 // nil for a node whose weights are kept as a full row
	weights    [][]float64
}

// NewNetwork prepares a graph for voting.
func NewNetwork(g *bio.Graph) *Network {
	n := len(g.Nodes)
	network := &Network{Degree: slices.Repeat([]float64{1}, n), neighbours: make([][]int32, n), weights: make([][]float64, n)}
	counts := make([]int, n)
	for _, edge := range g.Edges {
		counts[edge.From]++
		counts[edge.To]++
	}
	for node, count := range counts {
		if 3*count > n {
			network.weights[node] = make([]float64, n)
		} else {
			network.neighbours[node], network.weights[node] = make([]int32, 0, count), make([]float64, 0, count)
		}
	}
	for _, edge := range g.Edges {
		weight := math.Abs(edge.Weight)
		if g.Weight == "" || math.IsNaN(weight) {
			weight = 1
		}
		network.link(edge.From, edge.To, weight)
		network.link(edge.To, edge.From, weight)
	}
	return network
}

func (n *Network) link(from, to int32, weight float64) {
	n.Degree[from] += weight
	if n.neighbours[from] == nil {
		n.weights[from][to] = weight
	} else {
		n.neighbours[from], n.weights[from] = append(n.neighbours[from], to), append(n.weights[from], weight)
	}
}

func (n *Network) addWeights(sums []float64, node int32) {
	weights := n.weights[node]
	if n.neighbours[node] == nil {
		floats.Add(sums, weights)
	}
	for i, neighbour := range n.neighbours[node] {
		sums[neighbour] += weights[i]
	}
}

// Ballot is one goroutine's space for voting on a network.
type Ballot struct {
	network *Network
	byFold  []float64 // for each fold, every gene's weight to its members
	votes   []float64
	member  []bool
	hidden  []float64
}

// NewBallot returns space for voting.
func (n *Network) NewBallot() *Ballot {
	return &Ballot{network: n, votes: make([]float64, len(n.Degree)), member: make([]bool, len(n.Degree))}
}

// CrossValidate returns the AUC of each of k folds, given each member's fold from 0. A gene's vote
// is its weight to the members outside the fold over its degree, and the AUC compares the fold's
// members with the genes outside the set.
func (b *Ballot) CrossValidate(members []int32, folds []int, k int) []float64 {
	n := len(b.votes)
	b.byFold = slices.Grow(b.byFold[:0], k*n)[:k*n]
	clear(b.byFold)
	clear(b.member)
	for i, member := range members {
		b.member[member] = true
		b.network.addWeights(b.byFold[folds[i]*n:][:n], member)
	}
	aucs := make([]float64, k)
	for fold := range aucs {
		b.count(fold)
		b.hidden = b.hidden[:0]
		for i, member := range members {
			if folds[i] == fold {
				b.hidden = append(b.hidden, b.votes[member])
			}
		}
		aucs[fold] = b.halfWins() / float64(2*len(b.hidden)*(n-len(members)))
	}
	return aucs
}

// count sums the votes of every fold but one.
func (b *Ballot) count(without int) {
	n := len(b.votes)
	clear(b.votes)
	for fold := range len(b.byFold) / n {
		if fold != without {
			floats.Add(b.votes, b.byFold[fold*n:][:n])
		}
	}
	floats.Div(b.votes, b.network.Degree)
}

// halfWins counts two for each hidden member above an outside gene, and one for each tie.
// Only the few hidden votes are sorted.
func (b *Ballot) halfWins() float64 {
	const tie = 1e-13 // votes this close, relatively, differ only by the order of their sums
	slices.Sort(b.hidden)
	against := func(vote float64) int {
		below := countBelow(b.hidden, vote*(1-tie))
		notAbove := below
		for notAbove < len(b.hidden) && b.hidden[notAbove] <= vote*(1+tie) {
			notAbove++
		}
		return 2*len(b.hidden) - below - notAbove
	}
	wins, againstZero := 0, against(0)
	for gene, vote := range b.votes {
		switch {
		case b.member[gene]:
		case vote == 0:
			wins += againstZero
		default:
			wins += against(vote)
		}
	}
	return float64(wins)
}

// countBelow is a binary search among numbers that are not negative. It compares their bits by
// subtraction, since a branch would go either way at random.
func countBelow(sorted []float64, x float64) int {
	if len(sorted) == 0 {
		return 0
	}
	bits := int64(math.Float64bits(x))
	isBelow := func(at int) int { return int((int64(math.Float64bits(sorted[at])) - bits) >> 63) } // -1 or 0
	base := 0
	for n := len(sorted); n > 1; n -= n / 2 {
		base += n / 2 & isBelow(base+n/2-1)
	}
	return base - isBelow(base)
}

// candidates returns the genes outside the last set that all its members vote for most.
func (b *Ballot) candidates(most int) []int32 {
	b.count(-1)
	var best []int32
	for gene, vote := range b.votes {
		at := len(best)
		for at > 0 && b.votes[best[at-1]] < vote {
			at--
		}
		if at < most && vote > 0 && !b.member[gene] {
			best = slices.Insert(best, at, int32(gene))
			best = best[:min(most, len(best))]
		}
	}
	return best
}
