package meta

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"genebook/kernel/magic"
	"genebook/plugins/bio"
)

// replay runs again the steps that lead from some datasets to a result.
type replay struct {
	commands  []magic.Command
	workspace []magic.Binding               // the variables that do not depend on the datasets
	values    map[*magic.Step]magic.Binding // of the steps that are not run again
	steps     []*magic.Step
	result    string // its path
}

func newReplay(session *magic.Session, result magic.Binding, data []magic.Binding) (*replay, error) {
	r := &replay{commands: session.Commands(), values: map[*magic.Step]magic.Binding{}, result: result.Name}
	lineage, changing := magic.Lineage(result.History), map[*magic.Step]bool{}
	for _, d := range data {
		if d.History == nil || !slices.Contains(lineage, d.History) {
			return nil, fmt.Errorf("%s was not made from %s as it is now; %%provenance %[1]s shows what it came from", result.Name, d.Name)
		}
		changing[d.History], r.values[d.History] = true, d
	}
	for _, step := range lineage {
		if !slices.ContainsFunc(step.Inputs, func(input *magic.Step) bool { return changing[input] }) {
			continue
		}
		if changing[step] {
			return nil, fmt.Errorf("%s comes from another of the datasets; name only the earlier one", step.Variable)
		}
		if _, err := session.Command(step.Command); err != nil {
			return nil, fmt.Errorf("%s was made by Go code, which cannot be run again from here", step.Variable)
		}
		changing[step], r.steps = true, append(r.steps, step)
	}
	for _, name := range session.Names() {
		if binding, _ := session.Lookup(name); !changing[binding.History] {
			r.workspace = append(r.workspace, binding)
			if binding.History != nil && binding.History.Variable == name {
				r.values[binding.History] = binding
			}
		}
	}
	for _, step := range r.steps {
		for _, input := range step.Inputs {
			if _, known := r.values[input]; !known && !changing[input] {
				return nil, fmt.Errorf("%s was changed or removed after %%%s used it; run the cells again in order, or give each value a name of its own", input.Variable, step.Command)
			}
		}
	}
	return r, nil
}

// run returns the result's genes when one dataset, given by its history, is replaced.
// Its error says why a step refused.
func (r *replay) run(ctx context.Context, replaced *magic.Step, d *bio.Dataset) ([]string, error) {
	session, err := magic.NewSession(nil, nil)
	for _, command := range r.commands {
		err = errors.Join(err, session.Define(command))
	}
	if err != nil {
		return nil, err
	}
	for _, binding := range r.workspace {
		session.Bind(binding)
	}
	fresh := map[*magic.Step]magic.Binding{replaced: {Value: d, History: replaced}}
	for _, step := range r.steps {
		for _, input := range step.Inputs {
			binding, ok := fresh[input]
			if !ok {
				binding = r.values[input]
			}
			binding.Name = input.Variable
			session.Bind(binding)
		}
		if err := session.Execute(ctx, step.String(), silence{}); err != nil {
			if located, ok := errors.AsType[*magic.Error](err); ok {
				err = located.Cause
			}
			return nil, err
		}
		fresh[step], _ = session.Lookup(step.Variable)
	}
	result, err := session.Resolve(r.result)
	if genes, ok := result.Value.(bio.Genes); ok {
		return bio.GeneIDs(genes)
	}
	return nil, err
}

// silence is a front end that shows nothing.
type silence struct{}

func (silence) Display(magic.Item)    {}
func (silence) Stream(string, string) {}
func (silence) Input(context.Context, string, bool) (string, error) {
	return "", errors.New("a repeated step cannot ask for input")
}
