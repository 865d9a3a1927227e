// Package payload reads the JSON that a webhook's caller or a manual trigger sends.
package payload

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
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
}

// Decode reads JSON, a form whose "payload" field holds JSON (as Slack's and
// GitHub's senders post), or nothing. Callers label bodies too loosely for
// Content-Type to be of use.
func Decode(body []byte) (*Payload, error) {
	if len(body) > MaxSize {
		return nil, fmt.Errorf("larger than %d bytes", MaxSize)
	}

	source := strings.TrimSpace(strings.TrimPrefix(string(body), "\ufeff"))
	if strings.HasPrefix(source, "payload=") {
		// A form may hold one, though a query may not.
		form, err := url.ParseQuery(strings.ReplaceAll(source, ";", "%3B"))
		if err != nil {
			return nil, err
		}
		source = form.Get("payload")
	}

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

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // what was decoded from JSON encodes
	return strings.TrimSuffix(out.String(), "\n")
}
