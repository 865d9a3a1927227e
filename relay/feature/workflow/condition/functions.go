package condition

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// function takes one value, a tuple if several were written. It returns its
// result, an error, or nil if the value's type does not suit it.
type function func(arg any) any

var functions = map[string]function{
	"str_contains":      binary(strings.Contains),
	"str_starts_with":   binary(strings.HasPrefix),
	"str_ends_with":     binary(strings.HasSuffix),
	"str_len":           unary(func(s string) int { return len(s) }),
	"str::to_lowercase": unary(strings.ToLower),
	"str::to_uppercase": unary(strings.ToUpper),
	"str::trim":         unary(strings.TrimSpace),
	"str::from":         unary(format),
	"str::substring":    unary(substring),

	"len":          length,
	"typeof":       unary(typeOf),
	"if":           unary(choose),
	"contains":     unary(contains),
	"contains_any": binary(containsAny),
	"min":          extreme("<"),
	"max":          extreme(">"),

	"floor": unary(math.Floor), "round": unary(math.Round), "ceil": unary(math.Ceil),
	"math::abs": abs, "math::sqrt": unary(math.Sqrt), "math::cbrt": unary(math.Cbrt),
	"math::pow": binary(math.Pow), "math::exp": unary(math.Exp), "math::exp2": unary(math.Exp2),
	"math::ln": unary(math.Log), "math::log2": unary(math.Log2), "math::log10": unary(math.Log10),
	"math::sin": unary(math.Sin), "math::cos": unary(math.Cos), "math::tan": unary(math.Tan),
	"math::asin": unary(math.Asin), "math::acos": unary(math.Acos), "math::atan": unary(math.Atan),
	"math::sinh": unary(math.Sinh), "math::cosh": unary(math.Cosh), "math::tanh": unary(math.Tanh),
	"math::asinh": unary(math.Asinh), "math::acosh": unary(math.Acosh), "math::atanh": unary(math.Atanh),
	"math::atan2": binary(math.Atan2), "math::hypot": binary(math.Hypot),

	"math::log":         binary(func(x, base float64) float64 { return math.Log(x) / math.Log(base) }),
	"math::is_nan":      unary(math.IsNaN),
	"math::is_infinite": unary(func(x float64) bool { return math.IsInf(x, 0) }),
	"math::is_finite":   unary(func(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }),
	"math::is_normal":   unary(func(x float64) bool { return math.Abs(x) >= 0x1p-1022 && !math.IsInf(x, 0) }),

	"bitand": binary(func(a, b int) int { return a & b }),
	"bitor":  binary(func(a, b int) int { return a | b }),
	"bitxor": binary(func(a, b int) int { return a ^ b }),
	"bitnot": unary(func(a int) int { return ^a }),
	"shl":    binary(func(a, b int) int { return a << (b & 63) }),
	"shr":    binary(func(a, b int) int { return a >> (b & 63) }),
}

func apply(name string, f function, args []any) (any, error) {
	switch result := f(group(args)).(type) {
	case nil:
		return nil, mismatch(name, args)
	case error:
		return nil, fmt.Errorf("%s: %w", name, result)
	default:
		return result, nil
	}
}

func unary[T, R any](f func(T) R) function {
	return func(arg any) any {
		if a, ok := as[T](arg); ok {
			return f(a)
		}
		return nil
	}
}

func binary[T, R any](f func(T, T) R) function {
	return unary(func(args tuple) any {
		if a, b, ok := pair[T](args); ok {
			return f(a, b)
		}
		return nil
	})
}

func length(arg any) any {
	switch v := arg.(type) {
	case string:
		return len(v)
	case tuple:
		return len(v)
	}
	return nil
}

func abs(arg any) any {
	if n, ok := arg.(int); ok {
		return max(n, -n)
	}
	return unary(math.Abs)(arg)
}

func choose(args tuple) any {
	switch {
	case len(args) != 3 || typeOf(args[0]) != "boolean":
		return nil
	case args[0].(bool):
		return args[1]
	}
	return args[2]
}

func contains(args tuple) any {
	if len(args) != 2 || typeOf(args[0]) != "tuple" {
		return nil
	}
	return containsAny(args[0].(tuple), args[1:])
}

func containsAny(set, wanted tuple) any {
	found := false
	for _, value := range wanted {
		if _, nested := value.(tuple); nested {
			return nil
		}
		found = found || slices.Contains(set, value)
	}

	return found
}

// extreme picks the number that beats the others by op; on a tie, a float.
func extreme(op string) function {
	return unary(func(args tuple) (best any) {
		for _, arg := range args {
			n, ok := as[float64](arg)
			if !ok {
				return nil
			}
			if b, ok := as[float64](best); !ok || compare(op, n, b) || n == b && typeOf(arg) == "float" {
				best = arg
			}
		}
		return best
	})
}

func substring(args tuple) any {
	if len(args) < 2 || typeOf(args[0]) != "string" {
		return nil
	}

	s := args[0].(string)
	if len(args) == 2 {
		args = tuple{s, args[1], len(s)}
	}

	start, end, ok := pair[int](args[1:])
	if !ok {
		return nil
	}
	if start < 0 || start > end || end > len(s) {
		return errors.New("out of bounds")
	}
	return s[start:end]
}

func format(value any) string {
	switch v := value.(type) {
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case tuple:
		parts := make([]string, len(v))
		for i, item := range v {
			parts[i] = format(item)
			if typeOf(item) == "string" {
				parts[i] = `"` + parts[i] + `"`
			}
		}

		return "(" + strings.Join(parts, ", ") + ")"
	}
	return fmt.Sprint(value)
}
