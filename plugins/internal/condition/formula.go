package condition

import (
	"math"

	"github.com/expr-lang/expr/ast"

	"genebook/display"
)

// formula is an expression as a function of the row; exactly one field is set. expr boxes every
// value, so the plain arithmetic and logic of most conditions runs twenty times faster this way.
// Anything else, and every mistake, gives the zero formula and is left to expr.
type formula struct {
	number func(row int) float64
	truth  func(row int) bool
	text   func(row int) string
}

func columnFormula(column display.Column) formula {
	switch column.Type() {
	case display.TextType:
		return formula{text: func(row int) string { return column.Text(row) }}
	case display.BoolType:
		return formula{truth: func(row int) bool { return column.Number(row) == 1 }}
	default:
		return formula{number: func(row int) float64 { return column.Number(row) }}
	}
}

func constantFormula(value any) formula {
	if number, ok := asNumber(value); ok {
		return formula{number: func(int) float64 { return number }}
	}
	switch value := value.(type) {
	case bool:
		return formula{truth: func(int) bool { return value }}
	case string:
		return formula{text: func(int) string { return value }}
	}
	return formula{}
}

// translator turns a tree into a formula. columns is keyed by a name as it is written.
type translator struct {
	columns map[string]formula
	env     environment
}

func (t translator) formula(node ast.Node) formula {
	switch node := node.(type) {
	case *ast.IntegerNode:
		return constantFormula(node.Value)
	case *ast.FloatNode:
		return constantFormula(node.Value)
	case *ast.BoolNode:
		return constantFormula(node.Value)
	case *ast.StringNode:
		return constantFormula(node.Value)
	case *ast.IdentifierNode, *ast.MemberNode:
		if column, ok := t.columns[node.String()]; ok {
			return column
		}
		return constantFormula(t.env[node.String()])
	case *ast.UnaryNode:
		return unary(node.Operator, t.formula(node.Node))
	case *ast.BinaryNode:
		return binary(node.Operator, t.formula(node.Left), t.formula(node.Right))
	case *ast.ConditionalNode:
		return conditional(t.formula(node.Cond).truth, t.formula(node.Exp1), t.formula(node.Exp2))
	case *ast.BuiltinNode:
		if len(node.Arguments) == 1 {
			return unary(node.Name, t.formula(node.Arguments[0]))
		}
	case *ast.CallNode:
		if len(node.Arguments) == 1 {
			return unary(node.Callee.String(), t.formula(node.Arguments[0]))
		}
	}
	return formula{}
}

func unary(name string, operand formula) formula {
	x, holds := operand.number, operand.truth
	switch f := mathFunctions[name]; {
	case x != nil && f != nil:
		return formula{number: func(row int) float64 { return f(x(row)) }}
	case x != nil && name == "abs":
		return formula{number: func(row int) float64 { return math.Abs(x(row)) }}
	case x != nil && name == "-":
		return formula{number: func(row int) float64 { return -x(row) }}
	case holds != nil && (name == "!" || name == "not"):
		return formula{truth: func(row int) bool { return !holds(row) }}
	}
	return formula{}
}

func binary(operator string, left, right formula) formula {
	switch a, b := left.truth, right.truth; {
	case left.number != nil && right.number != nil:
		return formula{number: arithmetic(operator, left.number, right.number), truth: comparison(operator, left.number, right.number)}
	case left.text != nil && right.text != nil:
		return formula{truth: comparison(operator, left.text, right.text)}
	case a != nil && b != nil && (operator == "&&" || operator == "and"):
		return formula{truth: func(row int) bool { return a(row) && b(row) }}
	case a != nil && b != nil && (operator == "||" || operator == "or"):
		return formula{truth: func(row int) bool { return a(row) || b(row) }}
	}
	return formula{}
}

func arithmetic(operator string, a, b func(int) float64) func(int) float64 {
	switch operator {
	case "+":
		return func(row int) float64 { return a(row) + b(row) }
	case "-":
		return func(row int) float64 { return a(row) - b(row) }
	case "*":
		return func(row int) float64 { return a(row) * b(row) }
	case "/":
		return func(row int) float64 { return a(row) / b(row) }
	}
	return nil
}

func comparison[T float64 | string](operator string, a, b func(int) T) func(int) bool {
	switch operator {
	case "<":
		return func(row int) bool { return a(row) < b(row) }
	case "<=":
		return func(row int) bool { return a(row) <= b(row) }
	case ">":
		return func(row int) bool { return a(row) > b(row) }
	case ">=":
		return func(row int) bool { return a(row) >= b(row) }
	case "==":
		return func(row int) bool { return a(row) == b(row) }
	case "!=":
		return func(row int) bool { return a(row) != b(row) }
	}
	return nil
}

func conditional(holds func(int) bool, yes, no formula) formula {
	if holds == nil || yes.truth == nil || no.truth == nil {
		return formula{}
	}
	return formula{truth: func(row int) bool {
		if holds(row) {
			return yes.truth(row)
		}
		return no.truth(row)
	}}
}
