// Package condition evaluates a workflow's "filter" and "if" expressions.
//
// Buzz's definitions are written in the dialect of the Rust library evalexpr.
// The package respells that dialect for expr-lang/expr and routes every
// operator through its own functions, because the two languages disagree on
// what operators mean (1 == 1.0, 7 / 2, short circuits). An expression can
// reach nothing but its variables and those functions.
package condition

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"
)

const (
	// MaxSize is the longest expression, in bytes.
	MaxSize = 4096
	// MaxWork is how many bytes of text one evaluation may pass to operators
	// and functions. With no loops in the language, it bounds time and memory.
	MaxWork = 8 << 20
)

// Variables gives a variable's value: a string, int, float64 or bool.
type Variables func(name string) (value any, ok bool)

// Condition is a compiled expression, safe for concurrent use.
type Condition struct {
	program   *vm.Program
	variables []string
}

// Compile checks the syntax and the function names of source.
func Compile(source string) (*Condition, error) {
	if len(source) > MaxSize {
		return nil, fmt.Errorf("condition expression exceeds %d byte limit", MaxSize)
	}

	if !utf8.ValidString(source) {
		return nil, errors.New("the expression is not UTF-8")
	}

	respelled, variables, err := respell(source)
	if err != nil {
		return nil, err
	}

	program, err := expr.Compile(respelled,
		expr.Env(new(evaluation).env()), expr.DisableAllBuiltins(), expr.Optimize(false),
		expr.MaxNodes(4*MaxSize), expr.Patch(powersFromTheLeft{}), expr.Patch(operatorsAsCalls{}))
	if err != nil {
		// expr's message would quote the respelled text, which the author never wrote.
		return nil, errors.New("a value or a parenthesis is missing")
	}
	return &Condition{program: program, variables: variables}, nil
}

// Variables lists the variables that the expression reads.
func (c *Condition) Variables() []string { return c.variables }

// Holds evaluates the condition. An unknown variable is an error wherever it
// stands, and so is a result that is not a boolean.
func (c *Condition) Holds(variables Variables) (bool, error) {
	e := &evaluation{variables: variables}
	result, err := expr.Run(c.program, e.env())
	if e.err != nil {
		return false, e.err
	}
	if err != nil {
		return false, err
	}

	holds, ok := result.(bool)
	if !ok {
		return false, typeError("the result is " + typeOf(result) + ", not true or false")
	}
	return holds, nil
}

// CheckTypes evaluates the condition on sample values and reports only a
// clash of types, which other values of the same types would meet too.
func (c *Condition) CheckTypes(samples Variables) error {
	_, err := c.Holds(samples)
	if _, ok := errors.AsType[typeError](err); ok {
		return err
	}
	return nil
}

// evaluation is the state of one call of Holds.
type evaluation struct {
	variables Variables
	work      int
	err       error // kept apart, since expr decorates errors with its own source
}

func (e *evaluation) env() map[string]any {
	return map[string]any{"call": func(args ...any) (any, error) {
		var result any
		result, e.err = e.call(args[0].(string), args[1:])
		return result, e.err
	}}
}

func (e *evaluation) call(name string, args []any) (any, error) {
	e.work += weight(args)
	if e.work > MaxWork {
		return nil, errors.New("the expression handles too much text")
	}

	switch name {
	case callVariable:
		value, ok := e.variables(args[0].(string))
		if !ok {
			return nil, fmt.Errorf("unknown variable %s", args[0])
		}
		return value, nil
	case callGroup:
		return group(args), nil
	}

	if function, ok := functions[name]; ok {
		return apply(name, function, args)
	}
	return operate(name, args)
}

// weight is the amount of text in values.
func weight(values []any) (n int) {
	for _, value := range values {
		switch v := value.(type) {
		case string:
			n += len(v)
		case tuple:
			n += weight(v)
		}
	}
	return n
}

// operatorsAsCalls turns a + b into call("+", a, b).
type operatorsAsCalls struct{}

func (operatorsAsCalls) Visit(node *ast.Node) {
	var args []ast.Node
	switch n := (*node).(type) {
	case *ast.UnaryNode:
		args = []ast.Node{&ast.StringNode{Value: n.Operator}, n.Node}
	case *ast.BinaryNode:
		args = []ast.Node{&ast.StringNode{Value: n.Operator}, n.Left, n.Right}
	default:
		return
	}

	ast.Patch(node, &ast.CallNode{Callee: &ast.IdentifierNode{Value: "call"}, Arguments: args})
}

// powersFromTheLeft regroups a ^ b ^ c as (a ^ b) ^ c. Written parentheses
// are calls by now, so they stay as they are.
type powersFromTheLeft struct{}

func (p powersFromTheLeft) Visit(node *ast.Node) {
	outer, ok := (*node).(*ast.BinaryNode)
	if !ok || outer.Operator != "^" {
		return
	}

	if inner, ok := outer.Right.(*ast.BinaryNode); ok && inner.Operator == "^" {
		outer.Left = &ast.BinaryNode{Operator: "^", Left: outer.Left, Right: inner.Left}
		outer.Right = inner.Right
		p.Visit(&outer.Left)
	}
}
