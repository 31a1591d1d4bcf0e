// Package data brings matrices and sample sheets in, and labels and selects their samples.
package data

import "genebook/kernel/magic"

const topic = "Data"

// Commands returns the package's magics.
func Commands() []magic.Command {
	return []magic.Command{exampleCommand, loadCommand, samplesCommand, groupsCommand, subsetCommand}
}
