package cli_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"genebook/kernel/magic"
	"genebook/kernel/magic/magictest"
	"genebook/notebooks"
	"genebook/notebooks/notebooktest"
)

// commandLine runs genebook in this process, and returns what it printed, its error included.
func commandLine(t *testing.T, succeeds bool, args ...string) string {
	t.Helper()
	var printed bytes.Buffer
	root := notebooktest.App().Root()
	root.SetArgs(args)
	root.SetOut(&printed)
	err := root.ExecuteContext(t.Context())
	if (err == nil) != succeeds {
		t.Fatalf("genebook %s gave %v\n%s", strings.Join(args, " "), err, &printed)
	} else if err != nil {
		printed.WriteString(err.Error())
	}
	return printed.String()
}

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

const withParameters = "# %% tags=[\"parameters\"]\npower = 6\nlabel = \"a\"\n# %%\npower\nlabel"

func TestParametersReplaceDefaultsAndEarlierParameters(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "a.gb", withParameters)
	same(t, commandLine(t, true, "run", "a.gb"), "6\na\n")
	same(t, commandLine(t, true, "run", "a.gb", "-p", "power=8", "-p", "label=x,y=\"$z\"\n%who", "-o", "a.ipynb"), "8\nx,y=\"$z\"\n%who\n")
	same(t, commandLine(t, true, "run", "a.ipynb", "-p", "label=007"), "6\n007\n")
	magictest.Contains(t, commandLine(t, false, "run", "a.gb", "-p", "powr=8"), "powr", "did you mean", "power")
	magictest.Contains(t, commandLine(t, false, "run", "a.gb", "-p", "power"), "NAME=VALUE")
}

func TestWithoutAParametersCellOnlyFreeNamesCanBeSet(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "a.gb", "fixed = 1\n%help $topic")
	magictest.Contains(t, commandLine(t, true, "run", "a.gb", "-p", "topic=who"), "List the variables")
	magictest.Contains(t, commandLine(t, false, "run", "a.gb", "-p", "fixed=2"), `tags=["parameters"]`)
}

func TestTheFirstErrorEndsARunThatIsStillWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "a.gb", "# %% tags=[\"raises-exception\"]\n%meant\n# %% tags=[\"skip-execution\"]\n%skipped\n# %%\na = 1\na\n%hlep\n# %%\n%who")
	printed := commandLine(t, false, "run", "a.gb", "-o", "a.ipynb", "--html", "a.html")
	magictest.Contains(t, printed, "%meant", "\n1\n", "cell 3: Error in line 3", "did you mean %help")
	notebook := notebooktest.Open(t, "a.ipynb")
	same(t, notebook.Cells[2].Outputs[1].ErrorName, "Error")
	same(t, notebook.Cells[3].Count, 0)
	magictest.Contains(t, contentOf(t, "a.html"), "did you mean %help")
}

func TestARunLosesNoFileOfTheUser(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "a.gb", "%hlep")
	commandLine(t, true, "run", "a.gb", "--no-execute", "-o", "a.ipynb")
	before := contentOf(t, "a.ipynb")
	for _, args := range [][]string{{"a.ipynb", "-o", "a.ipynb"}, {"a.gb", "-o", "a.gb"}, {"a.gb", "--html", "a.gb"}, {"a.gb", "--html", "a.ipynb"}} {
		commandLine(t, false, append([]string{"run"}, args...)...)
	}
	same(t, contentOf(t, "a.ipynb"), before)
	same(t, contentOf(t, "a.gb"), "%hlep")
	magictest.Contains(t, commandLine(t, false, "run", "a.gb", "-o", "absent/a.ipynb"), "there is no folder absent")
}

func TestANotebookOfAnotherKernelIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "a.ipynb", `{"nbformat": 4, "cells": [], "metadata": {"kernelspec": {"language": "python"}}}`)
	magictest.Contains(t, commandLine(t, false, "run", "a.ipynb"), "for a python kernel")
}

func TestNotebooksKeepsChangedCopies(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	same(t, strings.Count(commandLine(t, true, "notebooks", folder), ".ipynb\n"), len(notebooks.Names()))
	changed := filepath.Join(folder, "exercise.ipynb")
	put(t, changed, "my answers")
	same(t, strings.Count(commandLine(t, true, "notebooks", folder), "is kept"), 1)
	same(t, contentOf(t, changed), "my answers")
}

func TestVersion(t *testing.T) {
	magictest.Contains(t, commandLine(t, true, "--version"), magic.Version())
}
