package bio

import (
	"testing"

	"pgregory.net/rapid"
)

func TestLocateAgreesWithALocatorOfAllGenes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching("[aAbB]{0,3}")
		known, ids := rapid.SliceOfN(name, 0, 60).Draw(t, "known"), rapid.SliceOfN(name, 0, 6).Draw(t, "ids")
		got := Locate(ids, known)
		for i, want := range NewLocator(known).FindAll(ids) {
			if got[i] != int(want) {
				t.Fatalf("%q is at %d, want %d", ids[i], got[i], want)
			}
		}
	})
}
