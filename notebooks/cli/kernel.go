package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"genebook/install"
	"genebook/kernel"
)

func (a App) kernelCommand() *cobra.Command {
	var connectionFile string
	command := &cobra.Command{
		Use:   "kernel -f CONNECTION_FILE",
		Short: "Serve a notebook; this is what Jupyter starts",
		// Some front ends pass on arguments of their own.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(command *cobra.Command, _ []string) error {
			if connectionFile == "" {
				return errors.New("the kernel needs -f CONNECTION_FILE; Jupyter starts it once you have run: genebook install")
			}
			session, err := a.NewSession()
			if err != nil {
				return err
			}
			return kernel.Run(command.Context(), connectionFile, session)
		},
	}
	command.Flags().StringVarP(&connectionFile, "connection-file", "f", "", "the `FILE` that gives the ports and the key")
	return command
}

// placeFlags adds the flags that choose one of Jupyter's data folders, and returns what finds it.
func placeFlags(command *cobra.Command) func() (string, error) {
	flags := command.Flags()
	flags.Bool("user", false, "for this user (the default)")
	environment := flags.Bool("sys-prefix", false, "for the active conda or virtual environment")
	prefix := flags.String("prefix", "", "under `DIR`/share/jupyter; /usr/local serves every user")
	command.MarkFlagsMutuallyExclusive("user", "sys-prefix", "prefix")
	return func() (string, error) {
		switch {
		case *environment:
			return install.EnvironmentData()
		case *prefix != "":
			return install.PrefixData(*prefix), nil
		case flags.Changed("prefix"):
			return "", errors.New("--prefix is empty")
		}
		return install.UserData()
	}
}

func installCommand() *cobra.Command {
	command := &cobra.Command{Use: "install", Short: "Register the kernel with Jupyter", Args: cobra.NoArgs}
	place := placeFlags(command)
	variables := command.Flags().StringArray("env", nil, "set `NAME=VALUE` in every kernel; may be repeated")
	command.RunE = func(command *cobra.Command, _ []string) error {
		environment := map[string]string{}
		for _, variable := range *variables {
			name, value, ok := strings.Cut(variable, "=")
			if !ok || name == "" {
				return fmt.Errorf("write --env %s as NAME=VALUE", variable)
			}
			environment[name] = value
		}
		data, err := place()
		if err != nil {
			return err
		}
		executable, err := os.Executable()
		if err != nil {
			return err
		}
		if err := install.Install(data, executable, environment); err != nil {
			return err
		}
		fmt.Fprintln(command.OutOrStdout(), "Installed the kernel genebook in", install.Folder(data))
		return nil
	}
	return command
}

func uninstallCommand() *cobra.Command {
	command := &cobra.Command{Use: "uninstall", Short: "Remove the kernel from Jupyter", Args: cobra.NoArgs}
	place := placeFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		data, err := place()
		if err != nil {
			return err
		}
		if err := install.Uninstall(data); err != nil {
			return err
		}
		fmt.Fprintln(command.OutOrStdout(), "Removed the kernel genebook from", install.Folder(data))
		return nil
	}
	return command
}
