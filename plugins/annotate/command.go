package annotate

import "genebook/kernel/magic"

// Commands returns the package's magics.
func Commands() []magic.Command { return nil }
