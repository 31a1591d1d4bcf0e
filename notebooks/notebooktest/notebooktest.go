// Package notebooktest runs notebooks in tests: in this process, or in real Jupyter.
// It imports every plugin, so a plugin's test that uses it must be in package NAME_test.
package notebooktest

import (
	"os"
	"testing"

	"genebook/kernel/magic"
	"genebook/kernel/magic/magictest"
	"genebook/notebooks"
	"genebook/notebooks/cli"
	"genebook/notebooks/ipynb"
	"genebook/notebooks/runner"
	"genebook/plugins"
	"genebook/plugins/gobind"
)

// App returns the build that ships.
func App() cli.App {
	return cli.App{Commands: plugins.All(), NewInterpreter: gobind.NewInterpreter}
}

// Result is a notebook that has run, and the session that it left.
type Result struct {
	*magictest.Session
	Notebook *ipynb.Notebook
	Items    []magic.Item
}

// Text returns every output as plain text.
func (r *Result) Text() string { return r.Notebook.Text() }

// Run runs a notebook that must succeed, in the working folder. The name is a file's or a
// bundled notebook's, and each parameter is NAME=VALUE.
func Run(t testing.TB, name string, parameters ...string) *Result {
	t.Helper()
	notebook := Open(t, name)
	check(t, runner.Inject(notebook, parameters))
	session, err := App().NewSession()
	check(t, err)
	result := &Result{Session: magictest.Wrap(t, session), Notebook: notebook}
	check(t, runner.Run(t.Context(), session, notebook, func(event runner.Event) {
		if event.Item != nil {
			result.Items = append(result.Items, *event.Item)
		}
	}))
	return result
}

// Open reads a file or, if there is none, the bundled notebook of that name.
func Open(t testing.TB, name string) *ipynb.Notebook {
	t.Helper()
	open := ipynb.ReadFile
	if _, err := os.Stat(name); err != nil {
		open = notebooks.Open
	}
	notebook, err := open(name)
	check(t, err)
	return notebook
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
