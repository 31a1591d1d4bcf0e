package gocell

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"genebook/kernel/magic"
)

// draft is a run of Go on its way to being a program.
type draft struct {
	*engine
	scope     *scope
	retired   map[reflect.Type]bool
	start     place
	goroutine uint64 // that compiles it
	parts

	body     string   // the statements, ready to run
	uses     []string // what they name
	captured []string // what function literals among them name
	lines    []int    // where each top-level statement starts
	made     []made
	cautions []string
}

// made is a variable that the run declares.
type made struct {
	*variable
	statement int
	previous  *variable // what it replaces, if anything
}

// variable returns the variable with the name, as it is in the workspace if it has changed there.
func (d *draft) variable(name string) *variable {
	v := d.scope.variables[name]
	binding, bound := d.session.Lookup(name)
	switch {
	case v != nil && (v.run == d.start.run || !v.spoiled && sameBinding(v.binding, binding)):
		return v
	case !bound || d.scope.declarations[name] != nil:
		delete(d.scope.variables, name)
		return nil
	}
	v = d.borrow(binding)
	d.scope.setVariable(v)
	return v
}

// markedVariable returns the variable that a marked name stands for. Two marks name the variable
// that this run replaces.
func (d *draft) markedVariable(marked string) *variable {
	if name, ok := variableName(marked); ok {
		return d.variable(name)
	}
	if name, ok := strings.CutPrefix(marked, mark+mark); ok {
		if i := slices.IndexFunc(d.made, func(m made) bool { return m.name == name }); i >= 0 {
			return d.made[i].previous
		}
	}
	return nil
}

// source is a Go file in the making. It remembers where the user's pieces start.
type source struct {
	imports, rest strings.Builder
	starts        map[*declaration]int // within rest
	bodyStart     int
}

func (s *source) text() (text string, shift int) {
	head := "package main\n" + s.imports.String()
	return head + s.rest.String(), len(head)
}

// assemble writes whatever is reached: to be run, or else with this run's declarations as written.
func (d *draft) assemble(reached map[string]bool, runnable bool) *source {
	s := &source{starts: map[*declaration]int{}}
	var declarations []*declaration
	for _, name := range slices.Sorted(maps.Keys(reached)) {
		if path, ok := d.packageAliases[name]; ok {
			fmt.Fprintf(&s.imports, "import %s %q\n", name, path)
		} else if v := d.markedVariable(name); v != nil {
			fmt.Fprintf(&s.rest, "var %s *%s\n", name, v.typ.source(runnable))
		} else if declared := d.scope.declarations[name]; declared != nil {
			declarations = append(declarations, declared)
		}
	}
	slices.SortFunc(declarations, func(a, b *declaration) int {
		return cmp.Or(a.at.run-b.at.run, a.at.line-b.at.line, strings.Compare(a.names[0], b.names[0]))
	})
	for _, declared := range slices.Compact(declarations) {
		s.rest.WriteString(declared.at.directive())
		s.starts[declared] = s.rest.Len()
		switch {
		case runnable:
			s.rest.WriteString(declared.runnable + "\n")
		case declared.at.run == d.start.run:
			s.rest.WriteString(declared.written + "\n")
		default:
			s.rest.WriteString(declared.marked + "\n")
		}
	}
	return s
}

const entryName = helper + "cell"

func (s *source) addBody(body string, at place) {
	s.rest.WriteString("\nfunc " + entryName + "() {" + at.directive())
	s.bodyStart = s.rest.Len()
	s.rest.WriteString(body + "\n}\n")
}

// assembleAsWritten writes the run's declarations as the user did, among what they and the
// statements can mean by their names.
func (d *draft) assembleAsWritten(statements string) *source {
	var roots []string
	mentioned := mentionsIn(statements)
	for _, declared := range d.declarations {
		roots = append(append(roots, declared.names...), declared.receiver)
		mentioned = append(mentioned, mentionsIn(declared.written)...)
	}
	members := map[string][]string{}
	for _, m := range mentioned {
		members[m.name] = append(members[m.name], m.member)
	}
	var imports, variables strings.Builder
	for _, name := range slices.Sorted(maps.Keys(members)) {
		v := d.variable(name)
		if path, ok := d.packageMeant(name, members[name], v); ok {
			fmt.Fprintf(&imports, "import %s %q\n", name, path)
		} else if v != nil {
			fmt.Fprintf(&variables, "var %s %s\n", name, v.typ.source(false))
			roots = append(roots, v.typ.uses...)
		} else {
			roots = append(roots, name)
		}
	}
	s := d.assemble(d.scope.reach(roots, d.markedVariable), false)
	s.imports.WriteString(imports.String())
	s.rest.WriteString(variables.String())
	s.addBody(statements, d.start)
	return s
}

// packageMeant returns the package that a name stands for, imported or not. If a variable has
// the name too, as mat well might, the package is meant only if code asks for what it alone has.
func (d *draft) packageMeant(name string, members []string, v *variable) (string, bool) {
	path, ok := d.scope.imports[name]
	if !ok || d.scope.declarations[name] != nil || slices.Max(members) == "" {
		return "", false
	}
	if v == nil {
		return path, true
	}
	imported, err := d.context.Importer.Import(path)
	return path, err == nil && slices.ContainsFunc(members, func(member string) bool {
		return imported.Scope().Lookup(member) != nil && !v.hasMember(member)
	})
}

// checked is a source after type checking.
type checked struct {
	*source
	text     string
	shift    int
	file     *ast.File
	position *token.File
	pkg      *types.Package
	info     *types.Info
	problems []types.Error
}

// deepestNesting bounds the syntax tree, since the time to compile grows much faster than the depth.
const deepestNesting = 500

// parse returns as much of the file as it could read, even with an error.
func (d *draft) parse(s *source) (*checked, error) {
	c := &checked{source: s, pkg: types.NewPackage(ownPackage, "main")}
	c.text, c.shift = s.text()
	file, err := parser.ParseFile(d.context.FileSet, "", c.text, parser.SkipObjectResolution)
	c.file, c.position = file, d.context.FileSet.File(file.FileStart)
	err = syntaxError(err)
	ast.PreorderStack(file, nil, func(node ast.Node, around []ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && d.aliases[name.Name] != nil {
			c.pkg.Scope().Insert(types.NewTypeName(token.NoPos, c.pkg, name.Name, d.aliases[name.Name]))
		}
		if len(around) > deepestNesting && err == nil {
			err = &fault{placeOf(c.position.Position(node.Pos())), fmt.Errorf("code may be nested at most %d deep", deepestNesting)}
		}
		return len(around) <= deepestNesting
	})
	return c, err
}

func (d *draft) check(c *checked) {
	c.info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Scopes: map[ast.Node]*types.Scope{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}
	config := types.Config{
		Importer: d.context.Importer, DisableUnusedImportCheck: true,
		Error: func(err error) { c.problems = append(c.problems, err.(types.Error)) }, //nolint:errorlint // as go/types documents
	}
	_ = types.NewChecker(&config, d.context.FileSet, c.pkg, c.info).Files([]*ast.File{c.file}) // Error has had them all
	slices.SortStableFunc(c.problems, func(a, b types.Error) int { return cmp.Compare(a.Pos, b.Pos) })
}

func (c *checked) entry() *ast.FuncDecl {
	for _, node := range c.file.Decls {
		if function, ok := node.(*ast.FuncDecl); ok && function.Name.Name == entryName {
			return function
		}
	}
	return nil
}

func typeFault(problem types.Error) *fault {
	return &fault{placeOf(problem.Fset.Position(problem.Pos)), errors.New(unmarked(problem.Msg))}
}

// declarationAt returns the declaration that a place lies in, if any.
func (s *scope) declarationAt(at place) *declaration {
	for _, d := range s.declarations {
		if d.at.run == at.run && d.at.line <= at.line && at.line <= d.at.line+strings.Count(d.written, "\n") {
			return d
		}
	}
	return nil
}

// located turns a fault into an error of the cell. One in earlier code names the declaration.
func (d *draft) located(err error, lastLine int) error {
	f, ok := errors.AsType[*fault](err)
	switch {
	case !ok:
		return err
	case f.at.run == d.start.run:
		return &magic.Error{Line: min(f.at.line, lastLine), Cause: f.cause}
	}
	if earlier := d.scope.declarationAt(f.at); earlier != nil {
		return fmt.Errorf("%s, which was declared earlier, no longer compiles: %w; declare it again", earlier.names[0], f.cause)
	}
	return f.cause
}
