// Package record has the commands that report on an analysis: its claims, methods and history.
package record

import "genebook/kernel/magic"

const (
	topic   = "Record"
	example = "x = %example\nde = %deg x --by class --case AML --control ALL\nhits = %filter de 'fdr < 0.01'\n"
	claims  = "x = %example\n%claim 'samples in the training set' --paper 38 --ours 'len(x.samples)'\n"
)

// Commands returns the package's magics.
func Commands() []magic.Command {
	return []magic.Command{{
		Name: "claim", Topic: topic,
		Summary: "Record a published number, name or gene list beside ours.",
		Details: "A number is `same` if ours rounds to it at the digits written, and `close` if within the tolerance. " +
			"A gene list is `same` if it has the same genes, and `close` if the shared genes are at least half of each list. " +
			"Anything else `differs`, and on other data it is `not comparable`. A second claim with one label replaces the first.",
		Example: claims,
		New:     func() magic.Runner { return &claimCommand{Tolerance: 0.1} },
	}, {
		Name: "scorecard", Topic: topic,
		Summary: "Show every claim of the session with its verdict.",
		Example: claims + "%scorecard",
		New:     func() magic.Runner { return &scorecardCommand{} },
	}, {
		Name: "methods", Topic: topic,
		Summary: "Write a methods paragraph, with citations, from the history of values.",
		Details: "It saves as `.txt` or `.md`. Its parts `settings` and `inputs` list every effective option and every file with its checksum.",
		Example: example + "%methods hits",
		New:     func() magic.Runner { return &methodsCommand{} },
	}, {
		Name: "provenance", Topic: topic,
		Summary: "Draw the files and commands that values came from.",
		Example: example + "%provenance hits",
		New:     func() magic.Runner { return &provenanceCommand{} },
	}}
}
