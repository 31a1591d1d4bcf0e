package gocell

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// Stored code names variables and packages with a mark in front. A later cell can then call a
// variable max or sort, as it could within main, without changing what earlier code means.
// After the mark, a digit starts the names of packages, types and helpers.
const (
	mark         = "ˬ"
	helper       = mark + "0"
	packagePart  = mark + "1"
	typePart     = mark + "2"
	exportedPart = "X" + mark
)

// unmarked returns a message in the user's own names.
func unmarked(message string) string {
	message = regexp.MustCompile(`\(\*`+mark+`+([\pL\pN_]+)\)`).ReplaceAllString(message, "$1")
	return regexp.MustCompile(`X?`+mark+`+\d*`).ReplaceAllString(message, "")
}

// declaration is a function, a method, a type or a group of constants.
type declaration struct {
	names    []string // a method's is Type.Method
	receiver string
	at       place

	written  string // by the user
	marked   string // with marks on variables and packages
	runnable string // with the guards too
	uses     []string
}

// pin keeps a named type's identity from program to program.
type pin struct {
	reflected reflect.Type
	names     []string        // the cells' types in its spelling
	dependsOn map[string]bool // everything that its methods can reach
}

// scope is what earlier runs left behind. A run changes a clone, which replaces the original
// only if it compiles.
type scope struct {
	imports      map[string]string // paths by name
	declarations map[string]*declaration
	variables    map[string]*variable // by unmarked name
	pins         map[string]pin       // by spelling
}

func (s *scope) clone() *scope {
	return &scope{maps.Clone(s.imports), maps.Clone(s.declarations), maps.Clone(s.variables), maps.Clone(s.pins)}
}

// unpin makes the types that depend on the name anew, so that their methods see its new meaning.
func (s *scope) unpin(name string) {
	maps.DeleteFunc(s.pins, func(_ string, p pin) bool { return p.dependsOn[name] })
}

// undeclare removes the declaration of the name, if there is one.
func (s *scope) undeclare(name string) {
	if d := s.declarations[name]; d != nil {
		for _, name := range d.names {
			delete(s.declarations, name)
		}
	}
}

// declare adds a declaration in place of whatever had its names.
func (s *scope) declare(d *declaration) {
	for _, name := range d.names {
		if old := s.declarations[name]; old != nil && old.at.run != d.at.run {
			// The methods that were written beside a type go with it: their cell is being replaced.
			maps.DeleteFunc(s.declarations, func(_ string, method *declaration) bool {
				return method.receiver == name && method.at.run == old.at.run
			})
		}
		s.undeclare(name)
		delete(s.variables, name)
	}
	for _, name := range d.names {
		s.declarations[name] = d
	}
}

// unpinChanges unpins the types that depend on a declaration that differs from before.
func (s *scope) unpinChanges(before *scope) {
	for _, side := range []*scope{s, before} {
		for name, d := range side.declarations {
			if now, was := s.declarations[name], before.declarations[name]; now == nil || was == nil || now.marked != was.marked {
				s.unpin(name)
				s.unpin(d.receiver)
			}
		}
	}
}

// setVariable adds a variable in place of whatever had its name. If the type is as before, so is
// the storage, and earlier closures see the new value.
func (s *scope) setVariable(v *variable) {
	if old := s.variables[v.name]; old != nil && old.typ.text == v.typ.text {
		v.storage = old.storage
	} else {
		s.unpin(mark + v.name)
	}
	s.undeclare(v.name)
	s.variables[v.name] = v
}

// reach returns the names, and all that they use in turn. A type brings its methods.
func (s *scope) reach(names []string, variable func(name string) *variable) map[string]bool {
	methods := map[string][]string{}
	for name, d := range s.declarations {
		if d.receiver != "" {
			methods[d.receiver] = append(methods[d.receiver], name)
		}
	}
	reached := map[string]bool{}
	for pending := slices.Clone(names); len(pending) > 0; {
		name := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if reached[name] {
			continue
		}
		reached[name] = true
		if d := s.declarations[name]; d != nil {
			pending = append(append(pending, d.uses...), methods[name]...)
		} else if v := variable(name); v != nil {
			pending = append(append(pending, v.typ.uses...), v.captures...)
		}
	}
	return reached
}

// variableName returns x for the marked name of the variable x.
func variableName(marked string) (string, bool) {
	name, ok := strings.CutPrefix(marked, mark)
	return name, ok && name != "" && !strings.HasPrefix(name, mark) && (name[0] < '0' || name[0] > '9')
}
