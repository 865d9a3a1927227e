// Package template fills the {{placeholders}} in a workflow's steps, escaping
// each value for the place where it lands.
package template

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

// MaxOutput is the longest text that a template may produce, in bytes.
const MaxOutput = 2 << 20

// Values gives the text of a variable, such as "trigger.text".
type Values func(path string) (text string, ok bool)

// Template is text with placeholders. Every string is a template: an unclosed
// "{{" and a placeholder for an unknown variable stand for themselves.
type Template string

// Placeholder is one {{path}} or {{path | filter}}.
type Placeholder struct {
	Path      string
	filter    string
	hasFilter bool
	source    string // between the braces, trimmed
}

// split returns the placeholders and the literal text around them, of which
// there is always one piece more.
func (t Template) split() (literals []string, placeholders []Placeholder) {
	rest := string(t)
	for {
		before, inside, opened := strings.Cut(rest, "{{")
		inside, after, closed := strings.Cut(inside, "}}")
		if !opened || !closed {
			return append(literals, rest), placeholders
		}

		path, filter, hasFilter := strings.Cut(inside, "|")
		literals = append(literals, before)
		placeholders = append(placeholders, Placeholder{
			Path: strings.TrimSpace(path), filter: strings.TrimSpace(filter),
			hasFilter: hasFilter, source: strings.TrimSpace(inside),
		})

		rest = after
	}
}

// Placeholders lists the template's placeholders in order.
func (t Template) Placeholders() []Placeholder {
	_, placeholders := t.split()
	return placeholders
}

// Apply passes value through the placeholder's filter. It fails only if the
// filter is faulty, whatever the value.
func (p Placeholder) Apply(value string) (string, error) {
	if !p.hasFilter {
		return value, nil
	}

	if p.filter == "npub" || p.filter == "truncate_pubkey" {
		if key := strings.ToLower(value); protocol.IsID(key) {
			return protocol.Npub(key), nil
		}
		return value, nil
	}

	argument, opened := strings.CutPrefix(p.filter, "truncate(")
	argument, closed := strings.CutSuffix(argument, ")")
	if !opened || !closed {
		return "", fmt.Errorf("template error: unknown filter: %s", p.filter)
	}

	const notANumber = "template error: truncate() requires a number, got: %s"
	n, err := strconv.Atoi(strings.TrimSpace(argument))
	if err != nil {
		return "", fmt.Errorf(notANumber, argument)
	}
	if n < 0 {
		return "", fmt.Errorf(notANumber, argument)
	}
	return Truncate(value, n), nil
}

// Truncate returns the first n characters of text.
func Truncate(text string, n int) string {
	for i := range text {
		n--
		if n < 0 {
			return text[:i]
		}
	}
	return text
}

// escaper prepares a value for its place. It is called for each placeholder
// in order, with the literal text since the one before.
type escaper func(literal, value string) (string, error)

// render makes one pass, so a value that looks like a placeholder stays text.
func (t Template) render(values Values, escape escaper) (string, error) {
	literals, placeholders := t.split()
	var out strings.Builder
	for i, p := range placeholders {
		value, err := p.value(values)
		if err != nil {
			return "", err
		}

		if value, err = escape(literals[i], value); err != nil {
			return "", err
		}

		out.WriteString(literals[i])
		out.WriteString(value)
		if out.Len()+len(literals[i+1]) > MaxOutput {
			return "", fmt.Errorf("template error: the result exceeds %d bytes", MaxOutput)
		}
	}

	return out.String() + literals[len(placeholders)], nil
}

func (p Placeholder) value(values Values) (string, error) {
	if value, ok := values(p.Path); ok {
		return p.Apply(value)
	}
	return "{{" + p.source + "}}", nil
}
