package condition

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"

	"genebook/display"
	"genebook/kernel/magic"
)

// Scope lets expressions use the workspace's variables. The zero Scope has none.
type Scope struct {
	ctx  context.Context
	call *magic.Call
}

// In returns the scope of a running command. Variables that are used count as its inputs.
func In(ctx context.Context, call *magic.Call) Scope { return Scope{ctx: ctx, call: call} }

// Rows is [Scope.Rows] without variables.
func Rows(table *display.Table, text string) ([]int, error) { return Scope{}.Rows(table, text) }

// Rows returns the rows for which a condition holds. As in R, a comparison with a missing
// value is neither true nor false, so negating it does not let the row in.
func (s Scope) Rows(table *display.Table, text string) ([]int, error) {
	var rows []int
	err := s.eachRow(table, text, true, func(row int, result any, _ bool) error {
		holds, ok := result.(bool)
		if !ok {
			return fmt.Errorf("%q is not a condition: it gives %v, not true or false", text, result)
		}
		if holds {
			rows = append(rows, row)
		}
		return nil
	})
	return rows, err
}

// Column computes an expression for every row. It is missing where a value that it needs is.
func (s Scope) Column(table *display.Table, name, text string) (display.Column, error) {
	texts, numbers := make([]string, table.Len()), slices.Repeat([]float64{math.NaN()}, table.Len())
	numeric := true
	err := s.eachRow(table, text, false, func(row int, result any, unknown bool) error {
		if unknown || isMissing(result) {
			return nil
		}
		if number, ok := asNumber(result); ok {
			numbers[row], texts[row] = number, magic.Float(number).Word()
		} else {
			numeric, texts[row] = false, fmt.Sprint(result)
		}
		return nil
	})
	if !numeric {
		return columnOfWords(name, texts), err
	}
	if slices.ContainsFunc(numbers, func(x float64) bool { return x != math.Trunc(x) && !math.IsNaN(x) }) {
		return display.Numbers(name, numbers), err
	}
	return display.Integers(name, numbers), err
}

// columnOfWords makes a column of booleans if that is all it holds.
func columnOfWords(name string, texts []string) display.Column {
	rows := make([]int, len(texts))
	for row, text := range texts {
		if rows[row] = slices.Index([]string{"", "false", "true"}, text) - 1; rows[row] < -1 {
			return display.Texts(name, texts)
		}
	}
	return display.Bools(name, []bool{false, true}).Take(rows)
}

// usedColumn is a column that an expression reads, and its variables for value and absence.
type usedColumn struct {
	display.Column
	variable, absent string
}

func (s Scope) eachRow(table *display.Table, text string, threeValued bool, use func(row int, result any, unknown bool) error) error {
	root, err := parse(text)
	if err != nil {
		return err
	}
	env := environment{}
	columns, err := s.bindColumns(&root, table, env)
	if err != nil {
		return err
	}
	needed := neededBy(&root, columns)
	if threeValued {
		root = guardMissing(root, columns, true)
	}
	program, err := compile(text, root, env)
	if err != nil {
		return err
	}
	var machine vm.VM
	for row := range table.Len() {
		if row%1024 == 0 && s.ctx != nil && s.ctx.Err() != nil {
			return s.ctx.Err()
		}
		for _, column := range columns {
			env[column.variable], env[column.absent] = cell(column.Column, row), column.IsMissing(row)
		}
		result, err := machine.Run(program, map[string]any(env))
		if err != nil {
			return fmt.Errorf("in %q, at row %d: %w", text, row+1, plain(err))
		}
		if err := use(row, result, slices.ContainsFunc(needed, func(c usedColumn) bool { return c.IsMissing(row) })); err != nil {
			return err
		}
	}
	return nil
}

// bindColumns renames each free name to a variable of env: a column, or else a workspace value.
func (s Scope) bindColumns(root *ast.Node, table *display.Table, env environment) ([]usedColumn, error) {
	if err := s.bindVariables(root, env, func(name string) bool { return !table.Has(name) }); err != nil {
		return nil, err
	}
	var columns []usedColumn
	for _, name := range freeNames(root) {
		if _, bound := env[name.Value]; bound {
			continue
		}
		at := slices.IndexFunc(columns, func(c usedColumn) bool { return c.Name() == name.Value })
		if at < 0 {
			column, err := table.Column(name.Value)
			if err != nil {
				return nil, fmt.Errorf("%w (text goes in double quotes)", err)
			}
			at = len(columns)
			columns = append(columns, usedColumn{column, env.add(cell(column.Take([]int{-1}), 0)), env.add(false)})
		}
		name.Value = columns[at].variable
	}
	return columns, nil
}

func cell(column display.Column, row int) any {
	switch column.Type() {
	case display.TextType:
		return column.Text(row)
	case display.BoolType:
		return column.Number(row) == 1
	default:
		return column.Number(row)
	}
}

// neededBy returns the columns that a tree reads, except those that it tests for being missing.
func neededBy(root *ast.Node, columns []usedColumn) []usedColumn {
	reads, tested := map[string]bool{}, map[string]bool{}
	ast.Walk(root, visitor(func(node *ast.Node) {
		switch node := (*node).(type) {
		case *ast.IdentifierNode:
			reads[node.Value] = true
		case *ast.CallNode:
			if node.Callee.String() == "missing" && len(node.Arguments) == 1 {
				tested[node.Arguments[0].String()] = true
			}
		case *ast.BinaryNode:
			if node.Right.String() == `""` {
				tested[node.Left.String()] = true
			}
		}
	}))
	return slices.DeleteFunc(slices.Clone(columns), func(c usedColumn) bool { return !reads[c.variable] || tested[c.variable] })
}

// guardMissing gives Kleene's logic: a comparison that lacks a value takes whichever truth
// value keeps the row out, which flips under each negation.
func guardMissing(node ast.Node, columns []usedColumn, positive bool) ast.Node {
	switch n := node.(type) {
	case *ast.UnaryNode:
		if n.Operator == "!" || n.Operator == "not" {
			n.Node = guardMissing(n.Node, columns, !positive)
			return n
		}
	case *ast.BinaryNode:
		if slices.Contains([]string{"&&", "and", "||", "or"}, n.Operator) {
			n.Left, n.Right = guardMissing(n.Left, columns, positive), guardMissing(n.Right, columns, positive)
			return n
		}
	}
	for _, column := range neededBy(&node, columns) {
		node = &ast.ConditionalNode{Cond: &ast.IdentifierNode{Value: column.absent}, Exp1: &ast.BoolNode{Value: !positive}, Exp2: node}
	}
	return node
}
