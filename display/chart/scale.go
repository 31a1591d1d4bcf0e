package chart

import (
	"math"
	"slices"
	"strconv"

	"genebook/display/canvas"
)

// scale maps an axis's values to the page.
type scale struct {
	Axis
	low, high float64 // logarithms, on a log axis
	leastStep float64 // between ticks
	from, to  float64 // where low and high lie on the page
}

// newScale returns a scale that holds the values and the axis's lines, with a little room around.
func newScale(axis Axis, lists ...[]float64) scale {
	s := scale{Axis: axis}
	fixed := axis.Min < axis.Max
	if fixed {
		lists = [][]float64{{axis.Min, axis.Max}}
	} else {
		s.leastStep = canvas.LeastStep(lists...)
		lists = append(slices.Clone(lists), axis.Lines)
	}
	if axis.Log {
		var logs []float64
		for _, value := range slices.Concat(lists...) {
			logs = append(logs, math.Log10(value))
		}
		lists = [][]float64{logs}
	}
	s.low, s.high = canvas.Widen(canvas.Range(lists...))
	room := (s.high - s.low) * 0.045
	if fixed {
		room /= 3
	}
	s.low, s.high = s.low-room, s.high+room
	if len(axis.Names) > 0 && !fixed {
		s.low, s.high = min(s.low, -0.3), max(s.high, float64(len(axis.Names))-0.7)
	}
	return s
}

// grounded returns a scale for bars, which start at zero with no room below.
func grounded(axis Axis, lists ...[]float64) scale {
	if axis.Log || axis.Min < axis.Max {
		s := newScale(axis, lists...)
		if !(axis.Min < axis.Max) {
			s.low -= 0.3
		}
		return s
	}
	s := newScale(axis, append(slices.Clone(lists), []float64{0})...)
	if low, _ := canvas.Range(append(slices.Clone(lists), axis.Lines)...); low >= 0 {
		s.low = 0
	}
	return s
}

// categories returns a scale with a slot for each name.
func categories(label string, names []string) scale {
	return scale{Axis: Axis{Label: label, Names: names}, low: -0.6, high: max(float64(len(names)), 1) - 0.4}
}

// share returns how far along the axis a value lies: NaN if it has no place, and at the edge
// if it is infinite.
func (s scale) share(value float64) float64 {
	if s.Log {
		if value <= 0 {
			return math.NaN()
		}
		value = math.Log10(value)
	}
	if math.IsInf(value, 0) {
		return max(0, math.Copysign(1, value))
	}
	return (value - s.low) / (s.high - s.low)
}

// at returns a value's position, held within the axis.
func (s scale) at(value float64) float64 {
	return s.from + min(max(s.share(value), 0), 1)*(s.to-s.from)
}

func (s scale) holds(value float64) bool {
	share := s.share(value)
	return share >= 0 && share <= 1
}

// slot returns the distance between neighbouring categories.
func (s scale) slot() float64 { return math.Abs(s.to-s.from) / (s.high - s.low) }

// ticks returns round values, about that many.
func (s scale) ticks(count float64) []canvas.Tick {
	count = min(max(count, 2.5), 8)
	if !s.Log {
		step := canvas.Step(s.high-s.low, count)
		if s.high-s.low >= 1.5 {
			step = max(step, s.leastStep)
		}
		return canvas.Ticks(s.low, s.high, step)
	}
	if s.high-s.low < 0.8 {
		low, high := math.Pow(10, s.low), math.Pow(10, s.high)
		return canvas.Ticks(low, high, canvas.Step(high-low, count-1))
	}
	multiples := []float64{1}
	if s.high-s.low < 2.6 {
		multiples = []float64{1, 2, 5}
	}
	var ticks []canvas.Tick
	stride := math.Ceil((s.high - s.low) / (count + 1))
	for power := math.Floor(s.low/stride) * stride; power <= s.high; power += stride {
		for _, multiple := range multiples {
			if value := multiple * math.Pow(10, power); value > 0 && finite(value) && s.holds(value) {
				ticks = append(ticks, canvas.Tick{Value: value, Label: canvas.Typeset(strconv.FormatFloat(value, 'g', 6, 64))})
			}
		}
	}
	return ticks
}
