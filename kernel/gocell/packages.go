package gocell

import (
	"cmp"
	"go/constant"
	"go/token"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/goplus/ixgo"
	"github.com/goplus/reflectx"
)

// Package is a compiled package that cells can import. The command bindgen writes these.
type Package struct {
	Path, Name string
	// Symbols is called when the package is first needed.
	Symbols func() []Symbol
}

// Symbol is an exported name of a [Package]. One of Func, Var, Type and Const is set,
// or none if it is a method, which needs only its declaration.
type Symbol struct {
	Name        string // Mean, or Dense.At
	Declaration string // as inspection shows it

	Func  reflect.Value
	Var   reflect.Value // its address
	Type  reflect.Type  // beside Const, the type of a typed constant
	Const constant.Value
}

// Literal returns the constant written as true, "text", 12 or, if it is real, 1/3.
func Literal(text string) constant.Value {
	above, below, fraction := strings.Cut(text, "/")
	switch {
	case text == "true" || text == "false":
		return constant.MakeBool(text == "true")
	case strings.HasPrefix(text, `"`):
		return constant.MakeFromLiteral(text, token.STRING, 0)
	case fraction:
		return constant.ToFloat(constant.BinaryOp(Literal(above), token.QUO, Literal(below)))
	}
	return constant.MakeFromLiteral(text, token.INT, 0)
}

func (p Package) binding() *ixgo.Package {
	bound := &ixgo.Package{
		Name: p.Name, Path: p.Path,
		Funcs: map[string]reflect.Value{}, Vars: map[string]reflect.Value{},
		NamedTypes: map[string]reflect.Type{}, AliasTypes: map[string]reflect.Type{},
		TypedConsts: map[string]ixgo.TypedConst{}, UntypedConsts: map[string]ixgo.UntypedConst{},
	}
	var used []reflect.Type
	for _, s := range p.Symbols() {
		if value := cmp.Or(s.Func, s.Var); value.IsValid() {
			used = append(used, value.Type())
		} else if s.Type != nil {
			used = append(used, s.Type)
		}
		switch {
		case s.Func.IsValid():
			bound.Funcs[s.Name] = s.Func
		case s.Var.IsValid():
			bound.Vars[s.Name] = s.Var
		case s.Const != nil && s.Type != nil:
			bound.TypedConsts[s.Name] = ixgo.TypedConst{Typ: s.Type, Value: s.Const}
		case s.Const != nil:
			bound.UntypedConsts[s.Name] = ixgo.UntypedConst{Typ: "untyped " + strings.ToLower(s.Const.Kind().String()), Value: s.Const}
		case s.Type == nil:
		case s.Type.PkgPath() == p.Path && s.Type.Name() == s.Name:
			bound.NamedTypes[s.Name] = s.Type
		default:
			bound.AliasTypes[s.Name] = s.Type
		}
	}
	bound.Deps = packagesOf(used...)
	delete(bound.Deps, p.Path)
	return bound
}

// packagesOf returns the names, by path, of the packages of all that the types refer to. They must
// be imported first: a type that ixgo meets before its package gets two identities.
func packagesOf(pending ...reflect.Type) map[string]string {
	packages, seen := map[string]string{}, map[reflect.Type]bool{nil: true}
	for ; len(pending) > 0; pending = pending[1:] {
		t := pending[0]
		if seen[t] {
			continue
		}
		seen[t] = true
		_, parts := components(t)
		pending = append(pending, parts...)
		if t.PkgPath() != "" {
			packages[t.PkgPath()], _, _ = strings.Cut(t.String(), ".")
			for i := range reflectx.NumMethodX(reflect.PointerTo(t)) {
				pending = append(pending, reflectx.MethodX(reflect.PointerTo(t), i).Type)
			}
		}
	}
	return packages
}

// library returns every package that cells can import. Of two with one name, the first is meant.
func library(options Options) []Package {
	var all []Package
	for name := range strings.FieldsSeq(standardPackages) {
		all = append(all, Package{Path: name, Name: path.Base(strings.TrimSuffix(name, "/v2"))})
	}
	return append(append(all, notebookPackage()), options.Packages...)
}

// importable returns the package's position in the library, or -1.
func (e *engine) importable(path string) int {
	return slices.IndexFunc(e.packages, func(p Package) bool { return p.Path == path })
}

// register tells ixgo, whose list is the process's, of the packages that it does not know yet.
func register(packages []Package) {
	known := setOf(ixgo.PackageList()...)
	for _, p := range packages {
		if !known[p.Path] {
			ixgo.RegisterPackageLazy(p.Path, p.binding)
		}
	}
}

func setOf(names ...string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
