package condition

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Names under which the respelled text reads a variable and groups values.
// Neither can be a function's name or an operator.
const (
	callVariable = "$"
	callGroup    = "()"
)

var (
	// token matches, in order: a comment, a string, a number with a signed
	// exponent, a word, a two-character operator, and any other character.
	token = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\["\\])*"|[\d.]+[eE][-+]\d+|` +
		`[^\s"()+\-*/%^,;=!<>&|]+|[=!<>]=|&&|\|\||\S`)
	operators = strings.Fields("^ * / % + - == != < <= > >= && || ! ,")
	unescape  = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
)

// respell rewrites source in expr's syntax and lists its variables. Only
// literals, operators and call(…) come out, whatever goes in.
func respell(source string) (respelled string, variables []string, err error) {
	tokens := slices.DeleteFunc(token.FindAllString(source, -1), func(t string) bool {
		return strings.HasPrefix(t, "//") || strings.HasPrefix(t, "/*")
	})

	out := make([]string, 0, len(tokens))
	afterValue := false
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if err := checkToken(t); err != nil {
			return "", nil, err
		}

		isMark := t == ")" || slices.Contains(operators, t)
		if afterValue && !isMark {
			return "", nil, fmt.Errorf("an operator or a parenthesis is missing before %s", t)
		}

		afterValue = t == ")"
		switch {
		case isMark:
			out = append(out, t)
		case t == "(":
			out = append(out, openCall(callGroup))
		case i+1 < len(tokens) && tokens[i+1] == "(":
			if _, ok := functions[t]; !ok {
				return "", nil, fmt.Errorf("unknown function %s", t)
			}
			out = append(out, openCall(t))
			i++
		default:
			value, ok := literal(t)
			if !ok {
				variables = append(variables, t)
				value = openCall(callVariable) + strconv.Quote(t) + ")"
			}
			out, afterValue = append(out, value), true
		}
	}

	return strings.Join(out, " "), variables, nil
}

func openCall(name string) string { return "call(" + strconv.Quote(name) + "," }

// checkToken explains the slips that people bring from other languages.
func checkToken(t string) error {
	switch {
	case t == `"`:
		return errors.New(`a string is not closed, or has an escape other than \" and \\`)
	case t[0] == '\'':
		return errors.New("strings take double quotes")
	case t == "=", t == "&", t == "|":
		return fmt.Errorf("unknown operator %s; write %s", t, t+t)
	case t == ";":
		return errors.New("a condition is one expression, without ;")
	}
	return nil
}

// literal respells t if it is a string, a boolean or a number.
func literal(t string) (string, bool) {
	if t[0] == '"' {
		return strconv.Quote(unescape.Replace(t[1 : len(t)-1])), true
	}

	digits, base := t, 10
	if hex, ok := strings.CutPrefix(t, "0x"); ok {
		digits, base = hex, 16
	}

	if n, err := strconv.ParseInt(digits, base, 64); err == nil {
		return strconv.FormatInt(n, 10), true
	}
	if !strings.ContainsAny(t, "0123456789") { // ParseFloat would take inf and nan
		return t, t == "true" || t == "false"
	}

	if f, err := strconv.ParseFloat(t, 64); err == nil {
		return strconv.FormatFloat(f, 'e', -1, 64), true
	}
	return t, false
}
