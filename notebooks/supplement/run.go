package supplement

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"genebook/display"
	"genebook/kernel/magic"
	"genebook/notebooks/ipynb"
	"genebook/notebooks/runner"
)

// mostUnshownCells bounds a table that is only assigned, never shown, such as all pairs of genes.
const mostUnshownCells = 5_000_000

// Sessions makes a fresh session for each run.
type Sessions func() (*magic.Session, error)

// run is what a notebook did.
type run struct {
	session *magic.Session
	steps   []Step
	sources []magic.Source
	results []result
	printed strings.Builder

	names map[string]bool
	seen  map[display.Saver]bool
}

// result is something to write, in one or more formats. The first is the one that is compared.
type result struct {
	stem, description string
	formats           []string
	saver             display.Saver
	restricted        bool
	uncompared        bool // a copy in another form, or text that names the version
}

func (r result) path(format string) string { return r.stem + "." + format }

func (r result) content(ctx context.Context, format string) ([]byte, error) {
	var content bytes.Buffer
	if err := r.saver.Save(ctx, &content, format); err != nil {
		return nil, fmt.Errorf("%s: %w", r.path(format), err)
	}
	return content.Bytes(), nil
}

// execute runs the notebook in the current folder. After a failure, the run holds what came before it.
func execute(ctx context.Context, sessions Sessions, notebook *ipynb.Notebook) (*run, error) {
	r := &run{names: map[string]bool{}, seen: map[display.Saver]bool{}}
	var err error
	if r.session, err = sessions(); err != nil {
		return r, err
	}
	err = runner.Run(ctx, r.session, notebook, r.watch)
	r.addVariables()
	if text := timing.ReplaceAllString(r.printed.String(), ""); text != "" {
		r.results = append(r.results, result{
			stem: path.Join(outputsFolder, "printed"), description: "What Go code printed", formats: []string{"txt"}, saver: plainText(text),
		})
	}
	return r, err
}

var timing = regexp.MustCompile(`wall: [\d.]+ s\n`)

func (r *run) watch(event runner.Event) {
	switch {
	case event.Step != nil:
		step := Step{Cell: event.Cell + 1, Command: event.Step.Command, Variable: event.Step.Variable, Settings: map[string]string{}}
		for _, setting := range event.Step.Settings {
			step.Settings[setting.Name] = setting.Value
		}
		r.steps, r.sources = append(r.steps, step), append(r.sources, event.Step.Sources...)
		if step.Command == "save" && !slices.ContainsFunc(event.Step.Inputs, readRestricted) {
			r.addSaved(step)
		}
	case event.Item != nil:
		if saver, ok := event.Item.Output.(display.Saver); ok {
			from := event.Item.From
			name := from.Name
			if name == "" && from.History != nil {
				name = from.History.Command
			}
			first, _, _ := strings.Cut(event.Item.Text, "\n")
			if table, ok := saver.(*display.Table); ok {
				first = strings.TrimPrefix(table.Caption()+": "+table.Summary(), ": ")
			}
			r.add(saver, fmt.Sprintf("cell%02d-%s", event.Cell+1, name), fmt.Sprintf("Cell %d: %s", event.Cell+1, first), from.History)
		}
	case event.Stream == "stdout":
		r.printed.WriteString(event.Text)
	}
}

func readRestricted(step *magic.Step) bool {
	return step != nil && slices.ContainsFunc(step.Sources, func(s magic.Source) bool { return s.Restricted })
}

// addSaved adds a file that the notebook wrote, such as a model.
func (r *run) addSaved(step Step) {
	written, err := filepath.Abs(step.Settings["FILE"])
	if _, absent := os.Stat(written); err != nil || absent != nil {
		return // it was not allowed to write there
	}
	stem, format, _ := strings.Cut(unsafeInName.ReplaceAllString(filepath.Base(written), "_"), ".")
	if saver := savedFile(written); !r.seen[saver] {
		r.seen[saver] = true
		r.results = append(r.results, result{
			stem:        strings.TrimSuffix(unique(r.names, path.Join(outputsFolder, "saved", stem+"."+format)), "."+format),
			description: fmt.Sprintf("Saved by cell %d", step.Cell), formats: []string{format}, saver: saver, uncompared: true,
		})
	}
}

// addVariables adds the tables and figures that were assigned but not shown, except inputs as read.
func (r *run) addVariables() {
	for _, name := range r.session.Names() {
		binding, _ := r.session.Lookup(name)
		if binding.History == nil || len(binding.History.Sources) > 0 || binding.History.Command == "ontology" {
			continue
		}
		description := name + ": " + binding.Value.Summary()
		switch value := binding.Value.(type) {
		case display.Figure:
			r.add(value, name, description, binding.History)
		case display.Tabular:
			if table := value.Table(); table.Len()*len(table.Names()) <= mostUnshownCells {
				r.add(table, name, description, binding.History)
			}
		}
	}
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_.-]+`)

func (r *run) add(saver display.Saver, name, description string, history *magic.Step) {
	added := result{description: description, saver: saver}
	var folder string
	switch offered := saver.Formats(); {
	case slices.Contains(offered, "cyjs"):
		folder, added.formats = "networks", []string{"cyjs", "svg", "pdf"}
	case slices.Contains(offered, "svg"):
		folder, added.formats = "figures", []string{"svg", "pdf"}
	case slices.Contains(offered, "tsv"):
		folder, added.formats = "tables", []string{"tsv"}
	default:
		return
	}
	if r.seen[saver] {
		return
	}
	r.seen[saver] = true
	added.restricted = readRestricted(history)
	added.stem = unique(r.names, path.Join(outputsFolder, folder, strings.Trim(unsafeInName.ReplaceAllString(name, "_"), "-")))
	r.results = append(r.results, added)
}

// unique numbers a name that is taken, in any letter case, and takes it.
func unique(taken map[string]bool, name string) string {
	free := name
	for n := 2; taken[strings.ToLower(free)]; n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	taken[strings.ToLower(free)] = true
	return free
}
