package runner

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"genebook/display/suggest"
	"genebook/kernel/magic"
	"genebook/notebooks/ipynb"
)

// The tags are papermill's.
const parametersTag, injectedTag = "parameters", "injected-parameters"

// Inject sets parameters, each written NAME=VALUE, in a new cell after the one tagged
// parameters. It replaces the cell of an earlier injection. A name that would have no effect is an error.
func Inject(notebook *ipynb.Notebook, parameters []string) error {
	if len(parameters) == 0 {
		return nil
	}
	cells := slices.DeleteFunc(slices.Clone(notebook.Cells), func(c *ipynb.Cell) bool { return c.HasTag(injectedTag) })
	known, at := settable(cells)
	lines := []string{"# Parameters"}
	for _, parameter := range parameters {
		name, value, ok := strings.Cut(parameter, "=")
		switch name = strings.TrimSpace(name); {
		case !ok:
			return fmt.Errorf("write the parameter %q as NAME=VALUE", parameter)
		case slices.Contains(known, name):
			lines = append(lines, magic.Assignment(name, value))
		case at == 0:
			return fmt.Errorf(`cannot set %q: no cell is tagged parameters; in a script, put the defaults under the line: # %%%% tags=["parameters"]`, name)
		default:
			return fmt.Errorf("the notebook has %w", suggest.Unknown("parameter", name, known))
		}
	}
	injected := &ipynb.Cell{Type: ipynb.Code, Source: ipynb.Text(strings.Join(lines, "\n"))}
	injected.AddTag(injectedTag)
	notebook.Cells = slices.Insert(cells, at, injected)
	return nil
}

// settable returns the names that a cell inserted at the returned index can set: those that the
// parameters cells assign or, if there are none, those that the code uses and never assigns.
func settable(cells []*ipynb.Cell) (names []string, at int) {
	assignment := regexp.MustCompile(`(?m)^[ \t]*([\pL_][\pL\pN_]*)[ \t]*:?=`)
	var code strings.Builder
	for i, cell := range cells {
		if cell.Type != ipynb.Code {
			continue
		}
		code.WriteString(string(cell.Source) + "\n")
		if cell.HasTag(parametersTag) {
			names, at = append(names, captured(assignment, string(cell.Source))...), i+1
		}
	}
	if at > 0 {
		return names, at
	}
	assigned := captured(assignment, code.String())
	used := captured(regexp.MustCompile(`\$\{?([\pL_][\pL\pN_]*)`), code.String())
	return slices.DeleteFunc(used, func(name string) bool { return slices.Contains(assigned, name) }), 0
}

func captured(pattern *regexp.Regexp, text string) []string {
	var names []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}
