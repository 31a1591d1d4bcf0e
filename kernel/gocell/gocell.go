// Package gocell runs the Go in cells, with no toolchain, on the ixgo interpreter.
// It knows no biology.
//
// Each run of Go lines becomes a small program of its own: the new statements, and those
// earlier declarations that they can reach. Two things make the programs one session. Variables
// live outside them, behind pointers; and a type keeps its identity, by being pinned to the
// [reflect.Type] that it first had, until something that it depends on is redefined.
package gocell

import (
	"context"
	"reflect"
	"sync/atomic"

	"genebook/display"
	"genebook/kernel/magic"
)

// Options say what cells can use beyond the standard library.
type Options struct {
	Packages    []Package
	Conversions []Conversion
}

// Conversion lets magics take Go variables of a type that is not a [magic.Value].
type Conversion struct {
	from    reflect.Type
	convert func(reflect.Value) magic.Value
	shown   bool
}

// Convert returns the conversion of a T, of which convert gets a copy to keep.
func Convert[T any](convert func(T) magic.Value) Conversion {
	return Conversion{from: reflect.TypeFor[T](), convert: func(v reflect.Value) magic.Value { return convert(v.Interface().(T)) }}
}

// Shown returns the conversion for use also when a cell shows a T, in place of Go's formatting.
func (c Conversion) Shown() Conversion {
	c.shown = true
	return c
}

// Interpreter is the Go of one session. It does nothing until Go is first needed.
type Interpreter struct {
	options Options
	started atomic.Pointer[engine]
	threads supervisor
}

var _ magic.Host = (*Interpreter)(nil)

// New returns an interpreter for one session.
func New(options Options) *Interpreter { return &Interpreter{options: options} }

func (in *Interpreter) engine(session *magic.Session) *engine {
	compiler.Lock()
	defer compiler.Unlock()
	if in.started.Load() == nil {
		in.started.Store(newEngine(in.options, session, &in.threads))
	}
	return in.started.Load()
}

// Watch directs what Go prints to the cell, and lets its interrupt stop Go that magics call.
func (in *Interpreter) Watch(ctx context.Context, cell *magic.Cell) (stop func()) {
	return in.threads.watch(ctx, cell)
}

// Run runs consecutive lines of Go, the first of which is line firstLine of the cell.
func (in *Interpreter) Run(ctx context.Context, cell *magic.Cell, code string, firstLine int) error {
	e := in.engine(cell.Session)
	p, err := e.compile(code, firstLine, nil)
	if err != nil {
		return err
	}
	for _, caution := range p.cautions {
		if err := cell.Show(ctx, magic.Binding{Value: display.Note{Text: caution, Caution: true}}); err != nil {
			return err
		}
	}
	return e.execute(ctx, p, p.statements)
}

// Declares reports whether Go code declared the name, and no magic has taken it since.
func (in *Interpreter) Declares(name string) bool {
	e := in.started.Load()
	if e == nil {
		return false
	}
	compiler.Lock()
	defer compiler.Unlock()
	binding, bound := e.session.Lookup(name)
	if v := e.scope.variables[name]; v != nil {
		return v.own && sameBinding(v.binding, binding)
	}
	return !bound && e.scope.declarations[name] != nil
}
