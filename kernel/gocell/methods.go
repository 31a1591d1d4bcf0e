package gocell

import (
	"errors"
	"go/types"
	"strconv"

	"github.com/goplus/ixgo"
	"golang.org/x/tools/go/ssa"
)

// methodFinder collects the methods of every type that a program is the first to make.
type methodFinder struct {
	loader    ixgo.Loader
	program   *ssa.Program
	types     map[types.Type]bool
	functions map[*ssa.Function]bool
	methods   []*ssa.Function
	slots     int
}

// requireMethods makes ixgo compile all methods of the program's new types. It would skip those
// that this program cannot call, but later programs use the same types.
func requireMethods(built *ssa.Package, loader ixgo.Loader) error {
	f := methodFinder{loader: loader, program: built.Prog, types: map[types.Type]bool{}, functions: map[*ssa.Function]bool{}}
	for _, member := range built.Members {
		if function, ok := member.(*ssa.Function); ok {
			f.visitFunction(function)
		} else {
			f.visitType(member.Type())
		}
	}
	for i, method := range f.methods {
		built.Members[helper+"method"+strconv.Itoa(i)] = method
	}
	// Each method takes one or two of the process's slots, and running out would end the process.
	const margin = 64 // for the libraries' own types
	if _, _, free := ixgo.IcallStat(); f.slots > 0 && free < f.slots+margin {
		return errors.New("this kernel has no room for more methods, after so many were redefined; %save what you need and restart it")
	}
	return nil
}

func (f *methodFinder) visitFunction(function *ssa.Function) {
	if function == nil || f.functions[function] || function.TypeParams().Len() > len(function.TypeArgs()) {
		return
	}
	f.functions[function] = true
	f.visitType(function.Signature)
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			if value, ok := instruction.(ssa.Value); ok {
				f.visitType(value.Type())
			}
			if assertion, ok := instruction.(*ssa.TypeAssert); ok {
				f.visitType(assertion.AssertedType)
			}
			for _, operand := range instruction.Operands(nil) {
				if called, ok := (*operand).(*ssa.Function); ok {
					f.visitFunction(called)
				} else if *operand != nil {
					f.visitType((*operand).Type())
				}
			}
		}
	}
}

func (f *methodFinder) visitType(t types.Type) {
	if t = types.Unalias(t); f.types[t] {
		return
	}
	f.types[t] = true
	switch t := t.(type) {
	case *types.Named:
		f.visitNamed(t)
	case *types.Map:
		f.visitType(t.Key())
		f.visitType(t.Elem())
	case interface{ Elem() types.Type }:
		f.visitType(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			f.visitType(field.Type())
		}
	case *types.Interface:
		for method := range t.Methods() {
			f.visitType(method.Type())
		}
	case *types.Signature:
		f.visitType(t.Params())
		f.visitType(t.Results())
	case *types.Tuple:
		for variable := range t.Variables() {
			f.visitType(variable.Type())
		}
	}
}

func (f *methodFinder) visitNamed(t *types.Named) {
	if t.TypeParams().Len() > t.TypeArgs().Len() {
		return
	}
	if _, exists := f.loader.LookupReflect(t); exists {
		return
	}
	f.visitType(t.Underlying())
	for argument := range t.TypeArgs().Types() {
		f.visitType(argument)
	}
	f.slots += 2 * f.program.MethodSets.MethodSet(types.NewPointer(t)).Len()
	for method := range t.Methods() {
		if function := f.program.LookupMethod(method.Signature().Recv().Type(), method.Pkg(), method.Name()); function != nil {
			f.methods = append(f.methods, function)
			f.visitFunction(function)
		}
	}
}
