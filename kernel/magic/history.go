package magic

import (
	"slices"
	"strings"
)

// Step records how a value was made. Through Inputs it is the value's whole history.
// It holds no values, so a history does not keep them in memory. Nothing changes a step
// once its value is bound.
type Step struct {
	Number    int    // from 1, in the order in which the session ran its steps
	Command   string // without the percent sign
	Words     string // the rest of its line, with each $name filled in, so that it can run again
	Variable  string // the name that the value was first given, if any
	Settings  []Setting
	Inputs    []*Step
	Sources   []Source
	Method    string // sentences for a methods section
	Citations []string
	Notes     []string
	Cautions  []string
	Facts     []Fact
}

// String returns the step as a line of a cell.
func (s *Step) String() string {
	line := strings.TrimSpace("%" + s.Command + " " + s.Words)
	if s.Variable != "" {
		return s.Variable + " = " + line
	}
	return line
}

// Setting is a parameter's effective value.
type Setting struct {
	Name    string // X for an argument, --by for an option
	Value   string
	Default bool
}

// Source is a file that a step read.
type Source struct {
	Path    string // as the user wrote it, or where the download is kept
	URL     string // empty for the user's own file
	SHA256  string // in hexadecimal
	Size    int64
	Release string // the version that the file states, if any
	Licence string
	// Restricted says that the terms do not allow passing the file on.
	Restricted bool
}

// Fact is something that later steps must know about a value, such as which genes were tested.
type Fact interface {
	Describe() string
}

// Lineage returns the steps and all that they came from, each once, inputs first.
func Lineage(steps ...*Step) []*Step {
	return walk(steps, func(*Step) bool { return true })
}

func walk(steps []*Step, descend func(*Step) bool) []*Step {
	var ordered []*Step
	seen := map[*Step]bool{nil: true}
	var visit func(*Step)
	visit = func(step *Step) {
		if seen[step] {
			return
		}
		seen[step] = true
		if descend(step) {
			for _, input := range step.Inputs {
				visit(input)
			}
		}
		ordered = append(ordered, step)
	}
	for _, step := range steps {
		visit(step)
	}
	return ordered
}

// Facts returns every fact of type F in the histories, earliest first.
func Facts[F Fact](steps ...*Step) []F {
	return factsOf[F](Lineage(steps...))
}

// LatestFacts is like [Facts], but looks no further back than a step that has such a fact.
func LatestFacts[F Fact](steps ...*Step) []F {
	return factsOf[F](walk(steps, func(step *Step) bool { return len(factsOf[F]([]*Step{step})) == 0 }))
}

func factsOf[F Fact](steps []*Step) []F {
	var found []F
	for _, step := range steps {
		for _, fact := range step.Facts {
			if wanted, ok := fact.(F); ok {
				found = append(found, wanted)
			}
		}
	}
	return found
}

// Used reports whether the named command is anywhere in the step's history.
func (s *Step) Used(command string) bool {
	return slices.ContainsFunc(Lineage(s), func(step *Step) bool { return step.Command == command })
}
