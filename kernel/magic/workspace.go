package magic

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"genebook/display/suggest"
)

// Binding is a value with its name and history. A parameter has no history.
type Binding struct {
	Name    string
	Value   Value
	History *Step
}

// Bind gives a value a name.
func (s *Session) Bind(binding Binding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.variables[binding.Name] = binding
}

// Unbind forgets a name.
func (s *Session) Unbind(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.variables, name)
}

// Lookup returns the variable with the name, if there is one.
func (s *Session) Lookup(name string) (Binding, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	binding, ok := s.variables[name]
	return binding, ok
}

// Names returns the variables' names in order.
func (s *Session) Names() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.variables))
}

// Resolve returns the value at a path such as w.modules. A part shares its value's history.
func (s *Session) Resolve(path string) (Binding, error) {
	names := strings.Split(path, ".")
	binding, ok := s.Lookup(names[0])
	if !ok {
		return Binding{}, suggest.Unknown("variable", names[0], s.Names())
	}
	for _, name := range names[1:] {
		parts := partsOf(binding.Value)
		i := slices.IndexFunc(parts, func(part Part) bool { return part.Name == name })
		switch {
		case len(parts) == 0:
			return Binding{}, fmt.Errorf("%s is %s, which has no parts", binding.Name, WithArticle(binding.Value.Kind()))
		case i < 0:
			return Binding{}, fmt.Errorf("%s has %w", binding.Name, suggest.Unknown("part", name, partNames(binding.Value)))
		}
		binding.Name, binding.Value = binding.Name+"."+name, parts[i].Get()
	}
	return binding, nil
}

func partsOf(value Value) []Part {
	if composite, ok := value.(Composite); ok {
		return composite.Parts()
	}
	return nil
}

func partNames(value Value) []string {
	var names []string
	for _, part := range partsOf(value) {
		names = append(names, part.Name)
	}
	return names
}

// wordFor returns what $name stands for: a scalar's text, or the name of any other value.
func (s *Session) wordFor(name string) (string, error) {
	binding, err := s.Resolve(name)
	if scalar, ok := binding.Value.(Scalar); ok {
		return scalar.Word(), nil
	}
	return name, err
}
