package prep

import "genebook/kernel/magic"

const topic = "Preparation"

// Commands returns the package's magics.
func Commands() []magic.Command {
	return []magic.Command{
		log2Command(), unlogCommand(), backgroundCommand(), normalizeCommand(), imputeCommand(),
		combatCommand(), variableCommand(), averageCommand(), ratioCommand(), flipCommand(),
	}
}
