package bio

import (
	"slices"
	"testing"
)

func TestSamplesAreKnownByValuesOrAccession(t *testing.T) {
	dataset := func(genes, samples []string, values ...float64) *Dataset {
		d, err := NewDataset("", genes, samples, values, Log2)
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	first := dataset([]string{"A", "B"}, []string{"S1", "GSM7"}, 1, 5, 2, 6)
	second := dataset([]string{"B", "A"}, []string{"S1", "renamed", "GSM7_log"}, 1, 2, 8, 2, 1, 9)
	if got := second.SamplesFrom(first.OriginsOf([]int{0, 1})); !slices.Equal(got, []int{1, 2}) {
		t.Errorf("shared samples %v; S1 only shares a name and a distribution", got)
	}
}
