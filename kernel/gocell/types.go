package gocell

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// spelling is a type written as source. Identical types have the same text.
type spelling struct {
	text string
	uses []string // the cells' own types in it
	// local says that it depends on a type parameter, or on a type declared inside a function.
	local bool
}

// source returns the text for a program that will run, or for one that is only checked.
func (s spelling) source(runnable bool) string {
	if runnable {
		return s.text
	}
	return strings.ReplaceAll(s.text, exportedPart, "")
}

// spell writes a type so that a later program can declare it. A type that owes nothing to the
// cells gets an alias, which works even if it is unexported or its package has no bindings.
func (e *engine) spell(t types.Type) spelling {
	var s spelling
	s.text = e.spellInto(&s, t)
	return s
}

// spellCompiled spells a type of the kernel's own.
func (e *engine) spellCompiled(t reflect.Type) spelling {
	if _, known := e.loader.LookupTypes(t); !known {
		for path := range packagesOf(t) {
			_, _ = e.loader.Import(path) // the types of a package without bindings are usable too
		}
	}
	return e.spell(e.loader.ToType(t))
}

func (e *engine) spellInto(s *spelling, t types.Type) string {
	t = types.Unalias(t)
	before := len(s.uses)
	text := e.spellParts(s, t)
	if len(s.uses) > before || s.local {
		return text
	}
	return e.aliasFor(t)
}

func (e *engine) aliasFor(t types.Type) string {
	name, ok := e.aliasNames.At(t).(string)
	if !ok {
		name = typePart + strconv.Itoa(len(e.aliases))
		e.aliasNames.Set(t, name)
		e.aliases[name] = t
	}
	return name
}

func (e *engine) spellParts(s *spelling, t types.Type) string {
	var list []string
	switch t := t.(type) {
	case *types.Pointer:
		return "*" + e.spellInto(s, t.Elem())
	case *types.Slice:
		return "[]" + e.spellInto(s, t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), e.spellInto(s, t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", e.spellInto(s, t.Key()), e.spellInto(s, t.Elem()))
	case *types.Chan:
		keyword := map[types.ChanDir]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}
		return fmt.Sprintf("%s (%s)", keyword[t.Dir()], e.spellInto(s, t.Elem()))
	case *types.Signature:
		return "func" + e.spellSignature(s, t)
	case *types.Struct:
		for i := range t.NumFields() {
			list = append(list, e.spellField(s, t.Field(i))+" "+strconv.Quote(t.Tag(i)))
		}
		return "struct{" + strings.Join(list, ";") + "}"
	case *types.Interface:
		for method := range t.Methods() {
			name := method.Name()
			if ownObject(method) && !method.Exported() {
				name = exportedPart + name
			}
			if strings.HasPrefix(name, exportedPart) {
				s.uses = append(s.uses, name) // no alias will do for both forms of the name
			}
			list = append(list, name+e.spellSignature(s, method.Signature()))
		}
		slices.Sort(list)
		return "interface{" + strings.Join(list, ";") + "}"
	case *types.Named:
		return e.spellNamed(s, t)
	case *types.TypeParam:
		s.local = true
	}
	return ""
}

// spellField gives an embedded type its real name where it can, since that names the field too.
func (e *engine) spellField(s *spelling, field *types.Var) string {
	if !field.Embedded() {
		return field.Name() + " " + e.spellInto(s, field.Type())
	}
	t, star := field.Type(), ""
	if pointer, ok := t.(*types.Pointer); ok {
		t, star = pointer.Elem(), "*"
	}
	if named, ok := t.(*types.Named); ok && field.Exported() && named.TypeArgs() == nil && e.importable(named.Obj().Pkg().Path()) >= 0 {
		alias := e.packageAlias(named.Obj().Pkg())
		s.uses = append(s.uses, alias)
		return star + alias + "." + field.Name()
	}
	return e.spellInto(s, field.Type())
}

func (e *engine) spellSignature(s *spelling, signature *types.Signature) string {
	var in, out []string
	for parameter := range signature.Params().Variables() {
		if slice, ok := parameter.Type().(*types.Slice); ok && signature.Variadic() && len(in) == signature.Params().Len()-1 {
			in = append(in, "..."+e.spellInto(s, slice.Elem()))
		} else {
			in = append(in, e.spellInto(s, parameter.Type()))
		}
	}
	for result := range signature.Results().Variables() {
		out = append(out, e.spellInto(s, result.Type()))
	}
	return "(" + strings.Join(in, ",") + ")(" + strings.Join(out, ",") + ")"
}

func (e *engine) spellNamed(s *spelling, t *types.Named) string {
	object, text := t.Origin().Obj(), ""
	if object.Parent() != nil && object.Pkg() != nil && object.Parent() != object.Pkg().Scope() || object.Parent() == nil && object.Pos().IsValid() {
		s.local = true
	}
	if ownObject(object) {
		s.uses, text = append(s.uses, object.Name()), object.Name()
	} else if !s.local {
		text = e.aliasFor(t.Origin())
	}
	var arguments []string
	for argument := range t.TypeArgs().Types() {
		arguments = append(arguments, e.spellInto(s, argument))
	}
	if len(arguments) > 0 {
		text += "[" + strings.Join(arguments, ",") + "]"
	}
	return text
}

// ownPackage is the path of the package that cells are compiled as.
const ownPackage = "main"

func ownObject(object types.Object) bool {
	return object != nil && object.Pkg() != nil && object.Pkg().Path() == ownPackage
}

// named returns T for T, *T, []T and the like.
func named(t reflect.Type) reflect.Type {
	for t.Name() == "" && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Array || t.Kind() == reflect.Map) {
		t = t.Elem()
	}
	return t
}

// sameLayout reports whether memory that holds an a can be read as a b. It can when a type has
// been made anew only because its methods changed.
func sameLayout(a, b reflect.Type, assumed map[[2]reflect.Type]bool) bool {
	if a == b || assumed[[2]reflect.Type{a, b}] {
		return true
	}
	assumed[[2]reflect.Type{a, b}] = true
	if a.Kind() != b.Kind() || a.String() != b.String() || a.Size() != b.Size() {
		return false
	}
	labelsA, partsA := components(a)
	labelsB, partsB := components(b)
	if labelsA != labelsB || len(partsA) != len(partsB) {
		return false
	}
	for i := range partsA {
		if !sameLayout(partsA[i], partsB[i], assumed) {
			return false
		}
	}
	return true
}

// components returns the types that t is made of, and what they are called.
func components(t reflect.Type) (labels string, parts []reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
		parts = append(parts, t.Elem())
	case reflect.Map:
		parts = append(parts, t.Key(), t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			labels, parts = labels+" "+field.Name, append(parts, field.Type)
		}
	case reflect.Interface:
		for i := range t.NumMethod() {
			labels, parts = labels+" "+t.Method(i).Name, append(parts, t.Method(i).Type)
		}
	case reflect.Func:
		labels = strconv.Itoa(t.NumIn())
		for in := range t.Ins() {
			parts = append(parts, in)
		}
		for out := range t.Outs() {
			parts = append(parts, out)
		}
	}
	return labels, parts
}

// holds reports whether a value of the type can have, anywhere in it, one of the kinds.
// Errors and sealed types count as holding nothing.
func holds(t reflect.Type, kinds ...reflect.Kind) bool {
	seen := map[reflect.Type]bool{reflect.TypeFor[error](): true}
	var visit func(reflect.Type) bool
	visit = func(t reflect.Type) bool {
		if seen[t] || sealed(t) || t.Kind() == reflect.Pointer && sealed(t.Elem()) {
			return false
		}
		seen[t] = true
		_, parts := components(t)
		return slices.Contains(kinds, t.Kind()) || slices.ContainsFunc(parts, visit)
	}
	return visit(t)
}

func holdsCode(t reflect.Type) bool { return holds(t, reflect.Func, reflect.Interface, reflect.Chan) }

func holdsReferences(t reflect.Type) bool {
	return holds(t, reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func, reflect.Interface, reflect.Chan)
}
