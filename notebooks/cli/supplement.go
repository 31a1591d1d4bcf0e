package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"genebook/display"
	"genebook/notebooks/runner"
	"genebook/notebooks/supplement"
)

func (a App) exportCommand() *cobra.Command {
	var options supplement.ExportOptions
	var output string
	var parameters []string
	command := &cobra.Command{
		Use:   "export FILE -o OUT.zip",
		Short: "Run a notebook afresh, and write it as a reproducible supplement",
		Long: "Run a notebook afresh, and write an RO-Crate with the executed notebook, a report, every table and figure,\n" +
			"and the inputs. Your own files are included too: leave out those that you may not share with --without.",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			name := strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0]))
			if output = cmp.Or(output, name+".zip"); !strings.EqualFold(filepath.Ext(output), ".zip") {
				return fmt.Errorf("-o must name a .zip file, not %q", output)
			}
			notebook, err := openNotebook(args[0])
			if err != nil {
				return err
			}
			if err := runner.Inject(notebook, parameters); err != nil {
				return err
			}
			options.Title = cmp.Or(options.Title, name)
			ctx, stop := interruptible(command)
			defer stop()
			manifest, err := supplement.Export(ctx, a.NewSession, notebook, output, options)
			if err != nil {
				return err
			}
			out := command.OutOrStdout()
			for _, input := range manifest.Inputs {
				if input.Included {
					fmt.Fprintln(out, "included:", input.Path)
				} else {
					fmt.Fprintln(out, "left out, with its checksum recorded:", input.Path)
				}
			}
			fmt.Fprintf(out, "Wrote %s, with %s.\n", output, display.Count(len(manifest.Outputs), "output"))
			return nil
		},
	}
	flags := command.Flags()
	parameterFlag(command, &parameters)
	flags.StringVarP(&output, "output", "o", "", "write the supplement to `OUT.zip`; the file's name with .zip if left out")
	flags.StringVar(&options.Title, "title", "", "the supplement's title; the file's name if left out")
	flags.StringVar(&options.Licence, "licence", "", "the licence of your own work in it, such as CC-BY-4.0")
	flags.StringVar(&options.Licence, "license", "", "the same as --licence")
	flags.StringArrayVar(&options.Without, "without", nil, "leave out the inputs whose names match `PATTERN`; may be repeated")
	return command
}

func (a App) verifyCommand() *cobra.Command {
	const warning = "This runs the code in the supplement's notebook, with your rights. Verify only what you trust."
	var inputs string
	command := &cobra.Command{
		Use:   "verify SUPPLEMENT.zip",
		Short: "Run a supplement's notebook again, and name each output that differs",
		Long:  warning + "\n" + supplement.Tolerance(),
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			out := command.OutOrStdout()
			fmt.Fprintln(out, warning)
			ctx, stop := interruptible(command)
			defer stop()
			result, err := supplement.Verify(ctx, a.NewSession, args[0], inputs)
			if err != nil {
				return err
			}
			made := fmt.Sprintf("Made by genebook %s on %s.", result.Manifest.Genebook, result.Manifest.Platform)
			fmt.Fprintln(out, display.Printable(made), supplement.Tolerance())
			for _, finding := range result.Findings {
				fmt.Fprintln(out, display.Printable("DIFFERS "+finding.Path+": "+finding.Problem))
			}
			if len(result.Findings) > 0 {
				return fmt.Errorf("not verified: %s", display.Count(len(result.Findings), "difference"))
			}
			fmt.Fprintf(out, "Verified: %s made again.\n", display.Count(len(result.Manifest.Outputs), "output"))
			return nil
		},
	}
	command.Flags().StringVar(&inputs, "inputs", "", "the `FOLDER` that holds the inputs that the author left out")
	return command
}
