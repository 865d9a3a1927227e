package template

import (
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"unicode"
)

// Text fills the template with values as they are.
func (t Template) Text(values Values) (string, error) {
	return t.render(values, func(_, value string) (string, error) { return value, nil })
}

// Header fills a header's value. Line breaks and other control characters in
// values become spaces.
func (t Template) Header(values Values) (string, error) {
	return t.render(values, func(_, value string) (string, error) {
		return strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return ' '
			}
			return r
		}, value), nil
	})
}

// URL fills a URL, percent-encoding values so that each stays within its
// component. A placeholder at the very start stands for a URL and is left alone.
func (t Template) URL(values Values) (string, error) {
	return t.render(values, percentEncoder(false))
}

// Body fills a request body: as JSON if the template is shaped like JSON or
// contentType says so, as a form if contentType says so, and otherwise as text.
func (t Template) Body(contentType string, values Values) (string, error) {
	literals, _ := t.split()
	shape := strings.TrimSpace(strings.Join(literals, "0"))
	contentType = strings.ToLower(contentType)
	switch {
	case json.Valid([]byte(shape)) && strings.ContainsAny(shape[:1], `{["`), strings.Contains(contentType, "json"):
		return t.render(values, jsonEncoder())
	case strings.Contains(contentType, "x-www-form-urlencoded"):
		return t.render(values, percentEncoder(true))
	}

	return t.Text(values)
}

func percentEncoder(inQuery bool) escaper {
	first := true
	return func(literal, value string) (string, error) {
		leading := first && strings.TrimSpace(literal) == ""
		first = false
		inQuery = inQuery || strings.Contains(literal, "?")
		if leading {
			return value, nil
		}

		// Servers resolve dot segments however they are encoded.
		if !inQuery && (value == "." || value == "..") {
			return "", errors.New("template error: a value would move up the URL's path")
		}
		return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), nil
	}
}

// jsonEncoder escapes a value inside a string. Outside one, the value stays as
// it is if it is one JSON value, and otherwise becomes a string.
func jsonEncoder() escaper {
	inString := false
	return func(literal, value string) (string, error) {
		for i := 0; i < len(literal); i++ {
			switch literal[i] {
			case '\\':
				i++
			case '"':
				inString = !inString
			}
		}

		if !inString && json.Valid([]byte(value)) {
			return value, nil
		}

		quoted, err := json.Marshal(value)
		if err != nil {
			return "", err
		}
		if !inString {
			return string(quoted), nil
		}
		return string(quoted[1 : len(quoted)-1]), nil
	}
}
