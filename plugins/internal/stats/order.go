package stats

import (
	"math"
	"slices"

	"genebook/display/order"
)

// Order returns the positions of x's values in ascending order. Ties keep their order, and NaN comes last.
func Order(x []float64) []int { return new(Sorter).Order(x) }

// OrderDescending is [Order] with the largest value first. NaN still comes last.
func OrderDescending(x []float64) []int { return order.Descending(x) }

// Ranks returns ranks from 1. Ties share their average rank, and NaN stays NaN.
func Ranks(x []float64) []float64 { return new(Sorter).Ranks(nil, x) }

// A Sorter keeps its memory between calls. The zero value is ready; use one per goroutine.
type Sorter struct{ order.Sorter }

// Ranks is the function [Ranks], written to dst if that is large enough. dst may be x.
func (s *Sorter) Ranks(dst, x []float64) []float64 {
	dst = slices.Grow(dst[:0], len(x))[:len(x)]
	sorted := s.Order(x)
	for lo := 0; lo < len(x); {
		value, hi := x[sorted[lo]], lo+1
		for hi < len(x) && x[sorted[hi]] == value {
			hi++
		}
		rank := float64(lo+hi+1) / 2
		if math.IsNaN(value) {
			rank = value
		}
		for _, i := range sorted[lo:hi] {
			dst[i] = rank
		}
		lo = hi
	}
	return dst
}

// AUC returns the chance that a positive scores above a negative, ties counting half. Missing
// scores are left out, and it is NaN if either class is empty.
func AUC(scores []float64, positive []bool) float64 {
	sum, positives, negatives := 0.0, 0, 0
	for i, rank := range Ranks(scores) {
		switch {
		case math.IsNaN(rank):
		case positive[i]:
			sum += rank
			positives++
		default:
			negatives++
		}
	}
	return AUCFromRankSum(sum, positives, negatives)
}

// AUCFromRankSum is [AUC], given the sum of the positives' ranks among all.
func AUCFromRankSum(sum float64, positives, negatives int) float64 {
	p := float64(positives)
	return (sum - p*(p+1)/2) / (p * float64(negatives))
}
