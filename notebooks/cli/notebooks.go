package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"genebook/notebooks"
)

func notebooksCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "notebooks [DIR]",
		Short: "Write out the bundled notebooks, keeping any that you have changed",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			folder := append(args, ".")[0]
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return err
			}
			for _, name := range notebooks.Names() {
				line := filepath.Join(folder, name)
				if err := notebooks.Write(name, folder); errors.Is(err, fs.ErrExist) {
					line += " differs from the bundled one, and is kept"
				} else if err != nil {
					return err
				}
				fmt.Fprintln(command.OutOrStdout(), line)
			}
			return nil
		},
	}
}
