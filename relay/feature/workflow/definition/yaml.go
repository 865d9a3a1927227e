package definition

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxExpanded bounds a definition once its aliases are written out, counting
// each value's bytes plus one.
const maxExpanded = 4 * MaxSize

var syntaxError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// load parses source into a tree that is safe to walk through its aliases.
func load(source string) (*yaml.Node, *Problem) {
	if len(source) > MaxSize {
		return nil, &Problem{Message: fmt.Sprintf("the definition exceeds %d bytes", MaxSize)}
	}

	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(source))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, &Problem{Message: "the definition is empty"}
	} else if err != nil {
		match := syntaxError.FindStringSubmatch(err.Error())
		line, _ := strconv.Atoi(match[1]) // digits or nothing
		return nil, &Problem{Line: line, Message: match[2]}
	}

	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return nil, &Problem{Line: second.Line, Message: "a definition is one YAML document"}
	}

	budget := maxExpanded
	return document.Content[0], measure(document.Content[0], MaxDepth, &budget)
}

func measure(node *yaml.Node, depth int, budget *int) *Problem {
	target := resolve(node)
	*budget -= len(target.Value) + 1
	if *budget < 0 {
		return &Problem{
			Line: node.Line, Column: node.Column,
			Message: fmt.Sprintf("aliases expand to more than %d bytes", maxExpanded),
		}
	}
	if depth < 0 {
		return &Problem{
			Line: node.Line, Column: node.Column, Message: fmt.Sprintf("nested more than %d levels deep", MaxDepth),
		}
	}

	for _, child := range target.Content {
		if problem := measure(child, depth-1, budget); problem != nil {
			return problem
		}
	}

	return nil
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// mapping is a YAML mapping without its null values, which count as absent.
type mapping struct {
	node   *yaml.Node
	keys   []*yaml.Node // in order, those of null values too
	values map[string]*yaml.Node
}

// at is where to point for key: its value, or the mapping that lacks it.
func (m mapping) at(key string) *yaml.Node {
	if value := m.values[key]; value != nil {
		return value
	}
	return m.node
}

// reader walks the tree and gathers problems instead of stopping at the first.
type reader struct {
	lines    []string // of the source
	on       On       // the trigger, once it is read
	problems Problems
	ignored  Problems        // those that a stored definition runs with
	steps    map[string]bool // the ids read so far
	outputs  map[string]any  // a sample of each output of those steps, by variable name
}

func (r *reader) invalid(at *yaml.Node, format string, args ...any) {
	r.problems = append(r.problems, Problem{Line: at.Line, Column: at.Column, Message: fmt.Sprintf(format, args...)})
}

func (r *reader) malformed(at *yaml.Node, format string, args ...any) {
	r.invalid(at, format, args...)
	r.problems[len(r.problems)-1].malformed = true
}

func (r *reader) ignore(at *yaml.Node, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	r.ignored = append(r.ignored, Problem{Line: at.Line, Column: at.Column, Message: message, malformed: true})
}

// startsWithTag reports whether node is written after a "!", which YAML takes for its own.
func (r *reader) startsWithTag(node *yaml.Node) bool {
	if node.Line > len(r.lines) { // YAML knows more kinds of line break
		return false
	}

	line := []rune(r.lines[node.Line-1])
	return node.Column <= len(line) && line[node.Column-1] == '!'
}

// mapping reads node. If that is no mapping, the result has nil values and
// raises no further problems.
func (r *reader) mapping(node *yaml.Node, what string) mapping {
	node = resolve(node)
	if node.Kind != yaml.MappingNode {
		r.malformed(node, "%s must be a mapping of keys to values", what)
		return mapping{node: node}
	}

	m := mapping{node: node, values: map[string]*yaml.Node{}}
	for i := 0; i < len(node.Content); i += 2 {
		key := resolve(node.Content[i])
		value := resolve(node.Content[i+1])
		m.keys = append(m.keys, key)
		if m.values[key.Value] != nil {
			r.malformed(key, "duplicate field `%s`", key.Value)
		}
		if value.ShortTag() != "!!null" {
			m.values[key.Value] = value
		}
	}

	return m
}

// has reports whether m holds a required key.
func (r *reader) has(m mapping, key string) bool {
	if m.values != nil && m.values[key] == nil {
		r.malformed(m.node, "missing field `%s`", key)
	}
	return m.values[key] != nil
}

// optional returns the text under key, if there is any.
func (r *reader) optional(m mapping, key string) (string, bool) {
	node := m.values[key]
	if node == nil {
		return "", false
	}

	if node.Kind != yaml.ScalarNode {
		r.malformed(node, "`%s` must be text; put quotes around a value that starts with { or [", key)
		return "", false
	}
	return node.Value, true
}

// required is optional for a key that must be there.
func (r *reader) required(m mapping, key string) (string, bool) {
	r.has(m, key)
	return r.optional(m, key)
}
