package gocell

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/goplus/ixgo"

	"genebook/display/suggest"
)

// newDraft starts on a run. After an error the draft still has all that could be read.
func (e *engine) newDraft(code string, start place) (*draft, error) {
	d := &draft{engine: e, scope: e.scope.clone(), start: start, goroutine: ixgo.GoroutineID()}
	for _, name := range e.session.Names() {
		d.scope.undeclare(name) // a magic has taken the name since
	}
	var err error
	d.parts, err = split(code, start)
	for _, spec := range d.imports {
		err = cmp.Or(err, d.addImport(spec))
	}
	seen := map[string]bool{}
	for _, declared := range d.declarations {
		err = cmp.Or(err, d.addDeclaration(declared, seen))
	}
	for _, entry := range []string{"init", "main"} {
		for _, declared := range d.declarations {
			if name := declared.names[0]; strings.HasPrefix(name, helper) && strings.HasSuffix(name, entry) {
				d.statements += "\n" + name + "()"
			}
		}
	}
	return d, err
}

func (d *draft) addImport(spec importSpec) error {
	i := d.importable(spec.path)
	switch {
	case i < 0:
		var paths []string
		for _, p := range d.packages {
			paths = append(paths, p.Path)
		}
		if nearest, ok := suggest.Nearest(spec.path, paths); ok {
			return &fault{spec.at, fmt.Errorf("no package %q; did you mean %q?", spec.path, nearest)}
		}
		return &fault{spec.at, fmt.Errorf("package %q is not built into this kernel, which has: %s", spec.path, strings.Join(paths, " "))}
	case spec.name == ".":
		return &fault{spec.at, errors.New("a cell cannot import with a dot; use the package's name")}
	}
	d.scope.imports[cmp.Or(spec.name, d.packages[i].Name)] = spec.path
	return nil
}

// addDeclaration also lets a whole program be pasted into a cell: its init and main are run.
func (d *draft) addDeclaration(declared *declaration, seen map[string]bool) error {
	if name := declared.names[0]; name == "init" || name == "main" {
		declared.names[0] = fmt.Sprint(helper, len(seen), name)
		declared.written = strings.Replace(declared.written, name, declared.names[0], 1)
	}
	for _, name := range declared.names {
		if seen[name] {
			return &fault{declared.at, fmt.Errorf("%s is declared twice in this cell", name)}
		}
		seen[name] = true
	}
	d.scope.declare(declared)
	return nil
}

// translate makes the run's code ready to store and to run. Statements go first, because the
// functions may use variables whose types only the statements tell.
func (d *draft) translate() error {
	for _, step := range []func() error{d.translateStatements, d.translateDeclarations} {
		err := step()
		for d.dropBrokenMethod(err) {
			err = step()
		}
		if err != nil {
			return err
		}
	}
	d.scope.unpinChanges(d.engine.scope)
	return nil
}

// dropBrokenMethod forgets an earlier method if the error is that it no longer fits the type
// that this run redefines. Otherwise the type could never be changed.
func (d *draft) dropBrokenMethod(err error) bool {
	f, ok := errors.AsType[*fault](err)
	if !ok || f.at.run == d.start.run {
		return false
	}
	method := d.scope.declarationAt(f.at)
	if method == nil || !slices.ContainsFunc(d.declarations, func(other *declaration) bool { return other.names[0] == method.receiver }) {
		return false
	}
	d.scope.undeclare(method.names[0])
	d.cautions = append(d.cautions, fmt.Sprintf("The method %s does not fit the new %s (%v), and is gone until it is declared again.",
		method.names[0], method.receiver, f.cause))
	return true
}

func (d *draft) translateStatements() error {
	c, err := d.parse(d.assembleAsWritten(d.statements))
	defer d.context.FileSet.RemoveFile(c.position)
	if err != nil {
		return d.explainSyntax(err)
	}
	entry := c.entry()
	for _, node := range c.file.Decls {
		if function, ok := node.(*ast.FuncDecl); ok && function != entry {
			function.Body = nil
		}
	}
	r := d.newRewriter(c)
	r.declareOnAssignment(entry.Body.List)
	d.check(c)
	for _, problem := range c.problems {
		// Whatever is wrong in these ways is found again when the program is loaded.
		if !problem.Soft && !strings.HasSuffix(problem.Msg, " is not used") {
			return typeFault(problem)
		}
	}
	r.top = c.info.Scopes[entry.Type]
	statements := slices.DeleteFunc(entry.Body.List, func(s ast.Stmt) bool { _, empty := s.(*ast.EmptyStmt); return empty })
	for i, statement := range statements {
		r.topLevel(statement, i, i == len(statements)-1)
	}
	d.body = r.apply(c.bodyStart, len(d.statements), true)
	d.uses, d.captured = append(d.uses, r.uses...), r.captured
	return nil
}

// explainSyntax rewords the commonest slips: a magic where only Go can stand, and an open bracket.
func (d *draft) explainSyntax(err error) error {
	f, ok := errors.AsType[*fault](err)
	switch last := d.start.line + strings.Count(d.statements, "\n"); {
	case !ok:
	case strings.HasSuffix(f.Error(), "found '%'"):
		f.cause = fmt.Errorf("%w; a magic needs a line of its own, outside any braces", f.cause)
	case f.at.line > last:
		return &fault{place{d.start.run, last}, errors.New("syntax error: the statement is unfinished, or its brackets do not match")}
	}
	return err
}

// declareOnAssignment reads y = 2*x as y := 2*x if there is no y, as the rest of a cell would.
func (r *rewriter) declareOnAssignment(statements []ast.Stmt) {
	declared := setOf("_")
	for _, statement := range statements {
		assignment, ok := statement.(*ast.AssignStmt)
		if ok && assignment.Tok == token.ASSIGN {
			var fresh, other bool
			for _, target := range assignment.Lhs {
				name, ok := target.(*ast.Ident)
				unknown := ok && !declared[name.Name] && r.variable(name.Name) == nil && r.scope.declarations[name.Name] == nil
				fresh, other = fresh || unknown, other || !ok || !unknown && name.Name != "_" && name.Name != "err"
			}
			if fresh && !other {
				assignment.Tok = token.DEFINE
				r.guard(assignment.TokPos, assignment.TokPos, ":")
			}
		}
		for _, name := range declaredBy(statement) {
			declared[name.Name] = true
		}
	}
}

// declaredBy returns the names on the left of := or after var.
func declaredBy(statement ast.Stmt) []*ast.Ident {
	var names []*ast.Ident
	switch statement := statement.(type) {
	case *ast.LabeledStmt:
		return declaredBy(statement.Stmt)
	case *ast.AssignStmt:
		for _, target := range statement.Lhs {
			if name, ok := target.(*ast.Ident); ok && statement.Tok == token.DEFINE {
				names = append(names, name)
			}
		}
	case *ast.DeclStmt:
		for _, spec := range statement.Decl.(*ast.GenDecl).Specs {
			if values, ok := spec.(*ast.ValueSpec); ok {
				names = append(names, values.Names...)
			}
		}
	}
	return slices.DeleteFunc(names, func(name *ast.Ident) bool { return name.Name == "_" })
}

// topLevel rewrites a statement that stands directly in the cell. A declaration stays as it is,
// and its values are then copied to the session's variables, which all later code uses.
func (r *rewriter) topLevel(statement ast.Stmt, index int, last bool) {
	r.lines = append(r.lines, r.position.Position(statement.Pos()).Line)
	r.statement, r.declaring = statement, declaredBy(statement)
	expression, isExpression := statement.(*ast.ExprStmt)
	shower := ""
	if isExpression {
		shower = r.showerOf(expression.X, last)
	}
	if shower != "" {
		r.guard(statement.Pos(), statement.Pos(), r.helper(shower)+"(")
	}
	r.rewrite(statement)
	if shower != "" {
		r.guard(statement.End(), statement.End(), ")")
	}
	for _, name := range r.declaring {
		if object := r.info.Defs[name]; object != nil {
			m := made{statement: index, previous: r.variable(name.Name)}
			m.variable = &variable{name: name.Name, typ: r.spell(object.Type()), own: true, run: r.start.run, origin: &origin{}}
			r.scope.setVariable(m.variable)
			r.made = append(r.made, m)
		}
		r.guard(statement.End(), statement.End(), fmt.Sprintf("; %s = %s", r.useVariable(mark+name.Name), name.Name))
	}
	r.guard(statement.End(), statement.End(), fmt.Sprintf("; %s(%d)", r.helper("reached"), index+1))
}

// showerOf names the helper that shows an expression: any that Go would refuse as unused, and
// the last call. An error from that call fails the cell.
func (r *rewriter) showerOf(expression ast.Expr, last bool) string {
	call, isCall := ast.Unparen(expression).(*ast.CallExpr)
	unary, isUnary := ast.Unparen(expression).(*ast.UnaryExpr)
	result := r.info.Types[expression]
	if !result.IsValue() {
		return ""
	}
	if isCall && !r.info.Types[call.Fun].IsValue() { // a conversion, or a built-in such as len
		if name, ok := call.Fun.(*ast.Ident); !ok || name.Name != "copy" && name.Name != "recover" {
			return "show"
		}
		return ""
	}
	if !last && (isCall || isUnary && unary.Op == token.ARROW) {
		return ""
	}
	final := result.Type
	if tuple, ok := final.(*types.Tuple); ok {
		final = tuple.At(tuple.Len() - 1).Type()
	}
	switch {
	case !isCall || !types.Identical(final, types.Universe.Lookup("error").Type()):
		return "show"
	case countsBytes(call):
		return "check"
	}
	return "checkAndShow"
}

// countsBytes reports whether a call is of the kind of fmt.Println, whose count nobody wants to see.
func countsBytes(call *ast.CallExpr) bool {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	return ok && slices.ContainsFunc([]string{"Print", "Fprint", "Write", "Scan", "Fscan", "Sscan", "Copy"},
		func(verb string) bool { return strings.HasPrefix(selector.Sel.Name, verb) })
}

func (d *draft) translateDeclarations() error {
	if len(d.declarations) == 0 {
		return nil
	}
	for _, m := range d.made {
		if i := slices.IndexFunc(d.declarations, func(other *declaration) bool { return slices.Contains(other.names, m.name) }); i >= 0 {
			return &fault{d.declarations[i].at, fmt.Errorf("%s is declared twice in this cell", m.name)}
		}
	}
	c, err := d.parse(d.assembleAsWritten(""))
	defer d.context.FileSet.RemoveFile(c.position)
	if err != nil {
		return err
	}
	if d.check(c); len(c.problems) > 0 {
		return typeFault(c.problems[0])
	}
	nodes := map[int]ast.Decl{}
	for _, node := range c.file.Decls {
		nodes[c.position.Offset(node.Pos())-c.shift] = node
	}
	for _, declared := range d.declarations {
		r, start := d.newRewriter(c), c.starts[declared]
		r.rewrite(nodes[start])
		declared.marked = r.apply(start, len(declared.written), false)
		declared.runnable, declared.uses = r.apply(start, len(declared.written), true), r.uses
	}
	return nil
}
