// Package payload reads what a webhook's caller or a manual trigger sends, and words it as a message.
package payload

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// MaxSize is the largest body, in bytes.
	MaxSize = 1 << 20
	// MaxDepth is how deeply a body's objects and arrays may nest.
	MaxDepth = 128
)

// Payload is a decoded body. It is not safe for concurrent use.
type Payload struct {
	source  string
	root    any
	texts   map[string]string // fields already rendered, since one may be large and asked for often
	summary string            // likewise

	// These come with a call, and are not in its JSON.
	event string // GitHub's or Gitea's name for it
	files []file
}

// Decode reads JSON, or nothing.
func Decode(body []byte) (*Payload, error) {
	if len(body) > MaxSize {
		return nil, fmt.Errorf("larger than %d bytes", MaxSize)
	}

	source := trim(string(body))
	if !utf8.ValidString(source) {
		return nil, errors.New("not UTF-8")
	}

	p := &Payload{source: source, texts: map[string]string{}}
	if source == "" {
		return p, nil
	}

	decoder := json.NewDecoder(strings.NewReader(source))
	decoder.UseNumber()
	if err := decoder.Decode(&p.root); err != nil {
		return nil, err
	}

	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the JSON value")
	}
	if depth(p.root) > MaxDepth {
		return nil, fmt.Errorf("nested more than %d levels deep", MaxDepth)
	}
	return p, nil
}

func trim(text string) string { return strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")) }

func depth(value any) int {
	deepest := 0
	switch v := value.(type) {
	case map[string]any:
		for _, item := range v {
			deepest = max(deepest, depth(item))
		}
	case []any:
		for _, item := range v {
			deepest = max(deepest, depth(item))
		}
	default:
		return 0
	}

	return deepest + 1
}

// JSON returns the body's JSON text, which Decode reads back; "" for an empty body.
func (p *Payload) JSON() string { return p.source }

// Hidden stands in the place of a credential.
const Hidden = "(hidden)"

// Redacted is JSON without the texts of fields that are named like credentials.
func (p *Payload) Redacted() string {
	if p.source == "" {
		return ""
	}
	return compact(redact("", p.root))
}

func redact(name string, value any) any {
	switch v := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, item := range v {
			object[key] = redact(key, item)
		}
		return object
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = redact(name, item)
		}
		return items
	case string:
		if credential.MatchString(name) {
			return Hidden
		}
	}
	return value
}

// Field returns the value at path: a top-level key or, failing that, keys and
// array indexes joined by dots. A string comes as it is, anything else as
// compact JSON. Only an object has fields.
func (p *Payload) Field(path string) (string, bool) {
	if cached, ok := p.texts[path]; ok {
		return cached, true
	}

	object, _ := p.root.(map[string]any)
	value, ok := object[path]
	if !ok {
		value, ok = descend(object, path)
		if !ok {
			return "", false
		}
	}

	p.texts[path] = text(value)
	return p.texts[path], true
}

func descend(value any, path string) (any, bool) {
	for key := range strings.SplitSeq(path, ".") {
		found := false
		switch v := value.(type) {
		case map[string]any:
			value, found = v[key]
		case []any:
			i, err := strconv.Atoi(key)
			if err != nil {
				return nil, false
			}
			if i >= 0 && i < len(v) && strconv.Itoa(i) == key {
				value, found = v[i], true
			}
		}

		if !found {
			return nil, false
		}
	}
	return value, true
}

func text(value any) string {
	if s, ok := value.(string); ok {
		return s
	}
	return compact(value)
}

func compact(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // what was decoded from JSON encodes
	return strings.TrimSuffix(out.String(), "\n")
}
