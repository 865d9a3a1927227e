package condition

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
)

// tuple is the value of (a, b); the empty tuple is the value of ().
type tuple []any

// typeError says that a value's type does not suit its place.
type typeError string

func (e typeError) Error() string { return string(e) }

func mismatch(name string, args []any) error {
	types := make([]string, len(args))
	for i, arg := range args {
		types[i] = typeOf(arg)
	}
	return typeError(fmt.Sprintf("%s does not take (%s)", name, strings.Join(types, ", ")))
}

func typeOf(value any) string {
	switch v := value.(type) {
	case string:
		return "string"
	case int:
		return "int"
	case float64:
		return "float"
	case bool:
		return "boolean"
	case tuple:
		if len(v) > 0 {
			return "tuple"
		}
	}
	return "empty"
}

// group is the value of parentheses around values.
func group(values []any) any {
	if len(values) == 1 {
		return values[0]
	}
	return append(tuple{}, values...)
}

// as converts value to T, widening an integer where a float is wanted.
func as[T any](value any) (T, bool) {
	t, ok := value.(T)
	if n, isInt := value.(int); !ok && isInt {
		t, ok = any(float64(n)).(T)
	}
	return t, ok
}

// pair converts args if they are exactly two of type T.
func pair[T any](args []any) (a, b T, ok bool) {
	if len(args) != 2 {
		return a, b, false
	}
	a, okA := as[T](args[0])
	b, okB := as[T](args[1])
	return a, b, okA && okB
}

func operate(op string, args []any) (any, error) {
	switch op {
	case "==", "!=":
		return reflect.DeepEqual(args[0], args[1]) == (op == "=="), nil
	case "!":
		if b, ok := args[0].(bool); ok {
			return !b, nil
		}
	case "&&", "||":
		if a, b, ok := pair[bool](args); ok {
			return a && b || op == "||" && (a || b), nil
		}
	case "<", "<=", ">", ">=":
		if a, b, ok := pair[string](args); ok {
			return compare(op, a, b), nil
		}

		if a, b, ok := pair[int](args); ok {
			return compare(op, a, b), nil
		}

		if a, b, ok := pair[float64](args); ok {
			return compare(op, a, b), nil
		}
	default:
		return calculate(op, args)
	}
	return nil, mismatch(op, args)
}

func compare[T cmp.Ordered](op string, a, b T) bool {
	return op[0] == '<' && a < b || op[0] == '>' && a > b || len(op) == 2 && a == b
}

var arithmetic = map[string]struct {
	ints   func(z, a, b *big.Int) *big.Int // nil if the result is always a float
	floats func(a, b float64) float64
}{
	"+": {(*big.Int).Add, func(a, b float64) float64 { return a + b }},
	"-": {(*big.Int).Sub, func(a, b float64) float64 { return a - b }},
	"*": {(*big.Int).Mul, func(a, b float64) float64 { return a * b }},
	"/": {(*big.Int).Quo, func(a, b float64) float64 { return a / b }},
	"%": {(*big.Int).Rem, math.Mod},
	"^": {nil, math.Pow},
}

func calculate(op string, args []any) (any, error) {
	operands := args
	if len(args) == 1 { // a sign
		operands = []any{0, args[0]}
	}

	if a, b, ok := pair[string](operands); ok && op == "+" {
		return a + b, nil
	}

	if a, b, ok := pair[int](operands); ok && arithmetic[op].ints != nil {
		if b == 0 && (op == "/" || op == "%") {
			return nil, errors.New("division by zero")
		}

		result := arithmetic[op].ints(new(big.Int), big.NewInt(int64(a)), big.NewInt(int64(b)))
		if !result.IsInt64() {
			return nil, errors.New("integer overflow")
		}
		return int(result.Int64()), nil
	}

	if a, b, ok := pair[float64](operands); ok {
		return arithmetic[op].floats(a, b), nil
	}
	return nil, mismatch(op, args)
}
