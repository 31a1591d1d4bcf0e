// Package seedmodules grows modules in a co-expression network by functional similarity, and
// compares the modules of two conditions.
package seedmodules

import (
	"context"
	"iter"
	"math/bits"
	"slices"
)

// bitset marks nodes.
type bitset []uint64

func newBitset(n int) bitset { return make(bitset, (n+63)/64) }

func (b bitset) add(node int32) { b[node/64] |= 1 << (node % 64) }

func (b bitset) has(node int32) bool { return b[node/64]>>(node%64)&1 == 1 }

func (b bitset) include(other bitset) {
	for i, word := range other[:len(b)] {
		b[i] |= word
	}
}

// nodesOf yields the nodes marked in the i-th word of a bitset.
func nodesOf(i int, word uint64) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for word != 0 && yield(int32(64*i+bits.TrailingZeros64(word))) {
			word &= word - 1
		}
	}
}

// relation marks, for each node, those related to it.
type relation []bitset

func newRelation(n int) relation {
	rows := make(relation, n)
	for i := range rows {
		rows[i] = newBitset(n)
	}
	return rows
}

// grow returns a seed's module, in rising order: a node joins if it is adjacent to some member and
// similar to some member. Joining only adds candidates, so the order of joining does not matter.
func grow(seed int32, adjacent, similar relation) []int32 {
	near, alike, joined := newBitset(len(adjacent)), newBitset(len(adjacent)), newBitset(len(adjacent))
	joined.add(seed)
	members := []int32{seed}
	for seen := 0; seen < len(members); {
		for _, member := range members[seen:] {
			near.include(adjacent[member])
			alike.include(similar[member])
		}
		seen = len(members)
		for i := range joined {
			fresh := near[i] & alike[i] &^ joined[i]
			joined[i] |= fresh
			members = slices.AppendSeq(members, nodesOf(i, fresh))
		}
	}
	slices.Sort(members)
	return members
}

// smallestPool is the published algorithm's stop: it seeds no module from four nodes or fewer.
const smallestPool = 5

// extract grows a module from each seed in turn, unless an earlier one has taken the seed in.
// Members leave the pool of seeds but not the network, so modules overlap. No two are equal,
// since each holds a seed that no earlier one does.
func extract(ctx context.Context, seeds []int32, adjacent, similar relation, minSize int) ([]Module, error) {
	var modules []Module
	taken, pool := newBitset(len(adjacent)), len(adjacent)
	for _, seed := range seeds {
		if pool < smallestPool || ctx.Err() != nil {
			break
		}
		if taken.has(seed) {
			continue
		}
		members := grow(seed, adjacent, similar)
		for _, member := range members {
			if !taken.has(member) {
				taken.add(member)
				pool--
			}
		}
		if len(members) >= minSize {
			modules = append(modules, Module{seed: seed, members: members})
		}
	}
	return modules, ctx.Err()
}
