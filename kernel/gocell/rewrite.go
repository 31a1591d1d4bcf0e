package gocell

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// rewriter edits checked source in place, so that every line keeps its number. Some edits put
// marks on names; the rest are guards, which let the supervisor stop the code.
type rewriter struct {
	*draft
	*checked
	edits []edit

	top       *types.Scope // of the top-level statements
	statement ast.Stmt     // the one being rewritten
	declaring []*ast.Ident // the names that it declares

	literals       int // how many function literals are around the node
	uses, captured []string
	selected       map[ast.Node]bool // channel operations that are cases of a select
}

type edit struct {
	from, to int
	text     string
	guard    bool
}

func (d *draft) newRewriter(c *checked) *rewriter {
	return &rewriter{draft: d, checked: c, selected: map[ast.Node]bool{}}
}

func (r *rewriter) rename(name *ast.Ident, text string) {
	r.edits = append(r.edits, edit{r.position.Offset(name.Pos()), r.position.Offset(name.End()), text, false})
}

func (r *rewriter) guard(from, to token.Pos, text string) {
	r.edits = append(r.edits, edit{r.position.Offset(from), r.position.Offset(to), text, true})
}

// apply returns a piece of the source with its edits. Those at one offset keep their order.
func (r *rewriter) apply(start, length int, guards bool) string {
	slices.SortStableFunc(r.edits, func(a, b edit) int { return a.from - b.from })
	var edited strings.Builder
	at := start + r.shift
	for _, e := range r.edits {
		if guards || !e.guard {
			edited.WriteString(r.text[at:e.from] + e.text)
			at = e.to
		}
	}
	return edited.String() + r.text[at:start+r.shift+length]
}

func (r *rewriter) use(name string) string {
	r.uses = append(r.uses, name)
	if r.literals > 0 {
		r.captured = append(r.captured, name)
	}
	return name
}

func (r *rewriter) useVariable(marked string) string { return "(*" + r.use(marked) + ")" }

func (r *rewriter) helper(name string) string { return helper + name }

// prelude declares the helpers. Those without a body are the engine's; see [engine.override].
const prelude = `
func §show(...any)
func §check(...any)
func §checkAndShow(...any)
func §print(...any)
func §println(...any)
func §reached(int)
func §go(func(func()))
func §halted() <-chan struct{}
func §tick() {}
func §call(f func()) { f() }
`

// channelPrelude has receives that end when the goroutine is told to stop.
const channelPrelude = `
func §receive[T any](c <-chan T) T { v, _ := §receiveOK(c); return v }
func §receiveOK[T any](c <-chan T) (v T, ok bool) {
	select { case v, ok = <-c: case <-§halted(): §tick() }
	return v, ok
}
func §each[T any](c <-chan T) func(func(T) bool) {
	return func(yield func(T) bool) {
		for v, ok := §receiveOK(c); ok && yield(v); v, ok = §receiveOK(c) {}
	}
}
`

// haltCase is the case of a select that ends its wait when the goroutine is told to stop.
// Entering any function then panics.
const haltCase = "case <-" + helper + "halted(): for { " + helper + "tick() };"

// rewrite edits a node and all within it.
func (r *rewriter) rewrite(root ast.Node) {
	var closers []func()
	ast.Inspect(root, func(node ast.Node) bool {
		if node != nil {
			closers = append(closers, r.enter(node))
		} else {
			if closer := closers[len(closers)-1]; closer != nil {
				closer()
			}
			closers = closers[:len(closers)-1]
		}
		return true
	})
}

// enter makes the edits that come before a node's parts, and returns any that come after.
func (r *rewriter) enter(node ast.Node) (leave func()) {
	before := func(at token.Pos, text string) { r.guard(at, at, text) }
	after := func(at token.Pos, text string) func() { return func() { before(at, text) } }
	tick := r.helper("tick") + "();"
	switch node := node.(type) {
	case *ast.Ident:
		r.name(node)
	case *ast.FuncLit:
		r.literals++
		return func() { r.literals-- }
	case *ast.ForStmt:
		before(node.Body.Lbrace+1, tick)
	case *ast.RangeStmt:
		before(node.Body.Lbrace+1, tick)
		if t := r.info.TypeOf(node.X); t != nil {
			if _, ok := t.Underlying().(*types.Chan); ok {
				before(node.X.Pos(), r.helper("each")+"(")
				return after(node.X.End(), ")")
			}
		}
	case *ast.BranchStmt:
		if node.Tok == token.GOTO {
			before(node.Pos(), tick)
		}
	case *ast.DeferStmt:
		// While a panic unwinds, ixgo's record of it doubles at each frame that defers only
		// compiled functions. Running an interpreted one prevents that.
		before(node.Pos(), "defer "+tick)
	case *ast.GoStmt:
		// Like go, defer evaluates its operands now and calls later.
		r.guard(node.Pos(), node.Pos()+token.Pos(len("go")), r.helper("go")+"(func("+helper+"start func()) { defer ")
		r.literals++
		return func() { r.literals--; before(node.End(), "; "+helper+"start() })") }
	case *ast.SelectStmt:
		r.guardSelect(node)
	case *ast.SendStmt:
		if !r.selected[node] {
			before(node.Pos(), "func() { select { "+haltCase+" case ")
			return after(node.End(), ": } }()")
		}
	case *ast.UnaryExpr:
		if _, isLiteral := node.X.(*ast.CompositeLit); node.Op == token.AND && !isLiteral {
			r.literals++ // a pointer keeps hold of a variable as a closure does
			return func() { r.literals-- }
		}
		if node.Op == token.ARROW && !r.selected[node] {
			receive := r.helper("receive")
			if _, commaOK := r.info.TypeOf(node).(*types.Tuple); commaOK {
				receive += "OK"
			}
			r.guard(node.Pos(), node.Pos()+token.Pos(len("<-")), " "+receive+"(")
			return after(node.End(), ")")
		}
	}
	return nil
}

func (r *rewriter) guardSelect(node *ast.SelectStmt) {
	waits := true
	for _, clause := range node.Body.List {
		switch operation := clause.(*ast.CommClause).Comm.(type) {
		case nil:
			waits = false
		case *ast.ExprStmt:
			r.selected[ast.Unparen(operation.X)] = true
		case *ast.AssignStmt:
			r.selected[ast.Unparen(operation.Rhs[0])] = true
		default:
			r.selected[operation] = true
		}
	}
	if waits {
		r.guard(node.Body.Lbrace+1, node.Body.Lbrace+1, haltCase)
	}
}

func (r *rewriter) name(name *ast.Ident) {
	object := r.info.Uses[name]
	if object == nil {
		object = r.info.Defs[name]
	}
	switch object := object.(type) {
	case nil:
		return
	case *types.PkgName:
		r.rename(name, r.use(r.packageAlias(object.Imported())))
		return
	case *types.Var:
		r.variableName(name, object)
		return
	case *types.Builtin:
		if name.Name == "print" || name.Name == "println" {
			r.guard(name.Pos(), name.Pos(), helper)
		}
	case *types.Func:
		// ixgo finds a method of another program's value by reflection, which sees only exported ones.
		if object.Signature().Recv() != nil && ownObject(object) && !object.Exported() {
			r.guard(name.Pos(), name.Pos(), exportedPart)
		}
	}
	if object.Parent() == r.pkg.Scope() || object.Parent() == types.Universe {
		r.use(name.Name)
	}
}

func (r *rewriter) variableName(name *ast.Ident, object *types.Var) {
	marked := mark + name.Name
	switch {
	case object.Parent() == r.pkg.Scope():
		if r.top != nil && r.top.Lookup(name.Name) != nil {
			marked = mark + marked
		}
	case r.top == nil || object.Parent() != r.top || object.Pos() >= r.statement.Pos() || slices.Contains(r.declaring, name):
		return
	}
	r.rename(name, r.useVariable(marked))
}

func (e *engine) packageAlias(p *types.Package) string {
	alias := packagePart + strconv.Itoa(e.importable(p.Path())) + p.Name()
	e.packageAliases[alias] = p.Path()
	return alias
}
