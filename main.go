// Genebook is a Jupyter kernel for finding disease genes in expression data.
//
// For a build with a plugin of your own, copy this file and append the plugin's commands.
package main

import (
	"os"

	"genebook/notebooks/cli"
	"genebook/plugins"
	"genebook/plugins/gobind"
)

func main() {
	os.Exit(cli.App{Commands: plugins.All(), NewInterpreter: gobind.NewInterpreter}.Main())
}
