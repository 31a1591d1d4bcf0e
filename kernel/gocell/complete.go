package gocell

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"genebook/kernel/magic"
)

// Complete returns the words that could replace code[start:cursor]. Offsets are in bytes.
func (in *Interpreter) Complete(session *magic.Session, code string, cursor int) (matches []string, start int) {
	start = len(strings.TrimRightFunc(code[:cursor], isNameRune))
	in.engine(session).consider(code[:start], "", func(_ *draft, visible map[string]types.Object) {
		for name := range visible {
			if strings.HasPrefix(name, code[start:cursor]) && token.IsIdentifier(name) && !strings.Contains(name, mark) {
				matches = append(matches, name)
			}
		}
	})
	slices.Sort(matches)
	return matches, start
}

// Inspect describes the name at the cursor, or the function whose bracket is just before it.
func (in *Interpreter) Inspect(session *magic.Session, code string, cursor int) (description string) {
	before := strings.TrimSuffix(code[:len(code)-len(strings.TrimLeftFunc(code[cursor:], isNameRune))], "(")
	start := len(strings.TrimRightFunc(before, isNameRune))
	name := before[start:]
	if name == "" {
		return ""
	}
	in.engine(session).consider(code[:start], name, func(d *draft, visible map[string]types.Object) {
		if object, ok := visible[name]; ok {
			description = d.describe(name, object)
		}
	})
	return description
}

// placeholder stands at the cursor, so that the parser sees a whole name there.
const placeholder = helper + "cursor"

// consider type-checks a cell as far as the cursor, whatever is wrong with it, and passes on what
// can be named there. An object is nil for a name that the code has not mentioned.
func (e *engine) consider(before, mentioned string, use func(*draft, map[string]types.Object)) {
	compiler.Lock()
	defer compiler.Unlock()
	defer func() { _ = recover() }() // half-written code that cannot be checked offers nothing
	code := regexp.MustCompile(`(?m)^\s*(#|(\w+\s*:?=\s*)?%).*$`).ReplaceAllString(before, "") + placeholder
	d, _ := e.newDraft(code+closers(code), place{e.runs + 1, 1})
	c, _ := d.parse(d.assembleAsWritten(d.statements + "\n" + mentioned))
	defer d.context.FileSet.RemoveFile(c.position)
	d.check(c)
	for node := range ast.Preorder(c.file) {
		if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel.Name == placeholder {
			use(d, membersOf(c, selector.X))
			return
		}
	}
	if strings.HasSuffix(before, ".") {
		return
	}
	visible := map[string]types.Object{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(d.scope.imports)),
		slices.Collect(maps.Keys(d.scope.declarations)), slices.Collect(maps.Keys(d.scope.variables))) {
		visible[name] = nil
	}
	at := c.position.Pos(strings.Index(c.text, placeholder))
	for s := cmp.Or(c.pkg.Scope().Innermost(at), c.pkg.Scope()); s != nil; s = s.Parent() {
		for _, name := range s.Names() {
			if visible[name] == nil {
				visible[name] = s.Lookup(name)
			}
		}
	}
	use(d, visible)
}

// closers returns the brackets that code has left open, and the block of an unfinished header.
func closers(code string) string {
	var open []string
	for _, t := range scan(code) {
		switch last := len(open) - 1; t.kind {
		case token.IF, token.FOR, token.SWITCH:
			open = append(open, " {}")
		case token.LPAREN:
			open = append(open, ")")
		case token.LBRACK:
			open = append(open, "]")
		case token.LBRACE:
			if last >= 0 && open[last] == " {}" {
				open = open[:last]
			}
			open = append(open, "}")
		case token.RPAREN, token.RBRACK, token.RBRACE:
			open = open[:max(last, 0)]
		}
	}
	slices.Reverse(open)
	return strings.Join(open, "")
}

// membersOf returns what can follow a dot after the expression.
func membersOf(c *checked, expression ast.Expr) map[string]types.Object {
	members := map[string]types.Object{}
	add := func(object types.Object) {
		if (object.Exported() || ownObject(object)) && members[object.Name()] == nil {
			members[object.Name()] = object
		}
	}
	if name, ok := expression.(*ast.Ident); ok {
		if imported, ok := c.info.Uses[name].(*types.PkgName); ok {
			for _, member := range imported.Imported().Scope().Names() {
				add(imported.Imported().Scope().Lookup(member))
			}
			return members
		}
	}
	t := c.info.TypeOf(expression)
	if t == nil {
		return nil
	}
	for _, selection := range typeutil.IntuitiveMethodSet(t, nil) {
		add(selection.Obj())
	}
	for pending, seen := []types.Type{t}, map[types.Type]bool{}; len(pending) > 0; pending = pending[1:] {
		next := pending[0].Underlying()
		if pointer, ok := next.(*types.Pointer); ok {
			next = pointer.Elem().Underlying()
		}
		if fields, ok := next.(*types.Struct); ok && !seen[next] {
			seen[next] = true
			for field := range fields.Fields() {
				if add(field); field.Embedded() {
					pending = append(pending, field.Type())
				}
			}
		}
	}
	return members
}

// describe prefers a declaration as it was written: reflection has no names for parameters.
func (d *draft) describe(name string, object types.Object) string {
	if object == nil {
		if path, ok := d.scope.imports[name]; ok {
			return "package " + path
		}
		return ""
	}
	global := object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
	if method, ok := object.(*types.Func); ok && method.Signature().Recv() != nil {
		receiver := types.TypeString(method.Signature().Recv().Type(), func(*types.Package) string { return "" })
		receiver, _, _ = strings.Cut(strings.TrimPrefix(receiver, "*"), "[")
		name, global = receiver+"."+name, true
	}
	if declared := d.scope.declarations[name]; declared != nil && global && ownObject(object) {
		return declared.written
	}
	for _, p := range d.packages {
		if global && p.Symbols != nil && object.Pkg() != nil && p.Path == object.Pkg().Path() {
			symbols := p.Symbols()
			if i := slices.IndexFunc(symbols, func(s Symbol) bool { return s.Name == name }); i >= 0 {
				return symbols[i].Declaration
			}
		}
	}
	return types.ObjectString(object, func(p *types.Package) string {
		if p.Path() == ownPackage {
			return ""
		}
		return p.Name()
	})
}
