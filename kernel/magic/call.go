package magic

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Call is a running command's link to its session. Through it the command reads its inputs'
// histories and adds to the history of its result. Any goroutine may use it.
type Call struct {
	session *Session
	inputs  []Binding
	given   map[string]bool

	mu   sync.Mutex
	step Step
}

func (c *Call) edit(change func(*Step)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.step)
}

// Notef adds a line to the summary shown with the result: counts, the direction, a rule applied.
func (c *Call) Notef(format string, args ...any) {
	c.edit(func(s *Step) { s.Notes = append(s.Notes, fmt.Sprintf(format, args...)) })
}

// Cautionf shows, with the result, a reason to doubt it.
func (c *Call) Cautionf(format string, args ...any) {
	c.edit(func(s *Step) { s.Cautions = append(s.Cautions, fmt.Sprintf(format, args...)) })
}

// Methodf adds a sentence, in the past tense, to the methods text of the result.
func (c *Call) Methodf(format string, args ...any) {
	c.edit(func(s *Step) { s.Method = strings.TrimSpace(s.Method + " " + fmt.Sprintf(format, args...)) })
}

// Cite names the references that this use relies on, in place of all the command's Citations.
// With no arguments, it relies on none.
func (c *Call) Cite(citations ...string) {
	c.edit(func(s *Step) { s.Citations = append(append([]string{}, s.Citations...), citations...) })
}

// Record adds a fact to the result's history.
func (c *Call) Record(fact Fact) {
	c.edit(func(s *Step) { s.Facts = append(s.Facts, fact) })
}

// Settle records the value that the command chose for an option left to it.
func (c *Call) Settle(option, value string) {
	c.edit(func(s *Step) {
		name := "--" + option
		s.Settings = slices.DeleteFunc(s.Settings, func(old Setting) bool { return old.Name == name })
		s.Settings = append(s.Settings, Setting{Name: name, Value: value, Default: !c.given[option]})
	})
}

// Given reports whether the user wrote the option, named without its dashes.
func (c *Call) Given(option string) bool { return c.given[option] }

// Input returns the name and history of a value that the command was given.
// For any other value both are empty.
func (c *Call) Input(value Value) Binding {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, input := range c.inputs {
		if reflect.ValueOf(input.Value).Comparable() && input.Value == value {
			return input
		}
	}
	return Binding{Value: value}
}

// Use returns the value at a path such as w.modules, and counts it as an input.
func (c *Call) Use(path string) (Binding, error) {
	input, err := c.session.Resolve(path)
	if err != nil {
		return Binding{}, err
	}
	c.edit(func(s *Step) {
		c.inputs = append(c.inputs, input)
		if input.History != nil && !slices.Contains(s.Inputs, input.History) {
			s.Inputs = append(s.Inputs, input.History)
		}
	})
	return input, nil
}

// Inputs returns the values that the command was given or has used so far.
func (c *Call) Inputs() []Binding {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.inputs)
}

// Session returns the session, for commands that are about the session itself.
func (c *Call) Session() *Session { return c.session }

type callKey struct{}

// RecordSource adds a file to the history of the command running under ctx, if there is one.
// A second record of the same path replaces the first.
func RecordSource(ctx context.Context, source Source) {
	call, ok := ctx.Value(callKey{}).(*Call)
	if !ok {
		return
	}
	call.edit(func(s *Step) {
		s.Sources = slices.DeleteFunc(s.Sources, func(old Source) bool { return old.Path == source.Path })
		s.Sources = append(s.Sources, source)
	})
}

// AmendSource changes what was recorded of the file at path, such as the release it states.
func AmendSource(ctx context.Context, path string, amend func(*Source)) {
	call, ok := ctx.Value(callKey{}).(*Call)
	if !ok {
		return
	}
	call.edit(func(s *Step) {
		for i := range s.Sources {
			if s.Sources[i].Path == path {
				amend(&s.Sources[i])
			}
		}
	})
}
