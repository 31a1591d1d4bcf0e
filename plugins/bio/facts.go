package bio

import (
	"fmt"

	"genebook/display"
	"genebook/kernel/magic"
)

// Tested records the genes that a step could have picked: the background for enrichment.
type Tested struct {
	Genes []string
}

// Describe words the fact.
func (t Tested) Describe() string { return display.Count(len(t.Genes), "gene") + " tested" }

// Universe returns the genes that the latest tests in a history could have picked,
// or nil if there were none.
func Universe(history *magic.Step) []string {
	var genes []string
	for _, tested := range magic.LatestFacts[Tested](history) {
		genes = append(genes, tested.Genes...)
	}
	return Distinct(genes)
}

// LabelsUsed records that a step looked at samples' groups or outcomes. Nothing that follows
// from it can be validated on those samples.
type LabelsUsed struct {
	Command string
	Column  string
	Arrays  []Origin
}

// Describe words the fact.
func (l LabelsUsed) Describe() string {
	return fmt.Sprintf("%%%s used the labels (%s) of %s", l.Command, l.Column, display.Count(len(l.Arrays), "sample"))
}
