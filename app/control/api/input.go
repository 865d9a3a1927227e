package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
)

// maxBody leaves room for a join policy's two texts, however they are escaped.
const maxBody = 4 << 20

// Param is a field of an input that travels outside its JSON.
type Param struct {
	// Place is path, query, header or body.
	Place string
	Name  string
	Field reflect.StructField
}

// Params lists the input's fields that travel outside its JSON, and reports whether any JSON is left.
func (d Declaration) Params() (params []Param, hasJSON bool) {
	if d.In.Kind() != reflect.Struct {
		return nil, d.In != reflect.TypeFor[None]()
	}

	for _, field := range reflect.VisibleFields(d.In) {
		for _, place := range []string{"path", "query", "header", "body"} {
			if name, ok := field.Tag.Lookup(place); ok {
				params = append(params, Param{place, name, field})
			}
		}
		if !field.Anonymous && field.Tag.Get("json") != "-" {
			hasJSON = true
		}
	}

	return params, hasJSON
}

func encode(ctx context.Context, d Declaration, in any) (*http.Request, error) {
	params, hasJSON := d.Params()

	var body io.Reader
	if hasJSON {
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false) // which could swell an imported event past maxBody
		if err := encoder.Encode(in); err != nil {
			return nil, err
		}
		body = &text
	}

	path, query, header := d.Path, url.Values{}, http.Header{}
	for _, p := range params {
		field := reflect.ValueOf(in).FieldByIndex(p.Field.Index)
		if p.Place == "body" {
			body, _ = reflect.TypeAssert[io.Reader](field)
			continue
		}

		field = reflect.Indirect(field)
		if !field.IsValid() {
			continue
		}

		text := field.String() // A passphrase would print as a mask.
		if field.Kind() != reflect.String {
			text = fmt.Sprint(field)
		}

		switch p.Place {
		case "path":
			if text == "" {
				return nil, errors.New("a key, id or name is empty")
			}
			path = strings.Replace(path, "{"+p.Name+"}", url.PathEscape(text), 1)
		case "query":
			query.Set(p.Name, text)
		case "header":
			header.Set(p.Name, url.PathEscape(text))
		}
	}

	request, err := http.NewRequestWithContext(ctx, d.Method, "http://skep"+Prefix+path, body)
	if err != nil {
		return nil, err
	}

	request.URL.RawQuery, request.Header = query.Encode(), header
	return request, nil
}

// Decode reads a request's input, which is a d.In. What the request leaves out keeps its default.
// An unknown field is refused, because a misspelt limit must not pass for no limit.
func Decode(d Declaration, r *http.Request) (any, error) {
	in := reflect.New(d.In)
	if in, ok := in.Interface().(interface{ setDefaults() }); ok {
		in.setDefaults()
	}

	params, hasJSON := d.Params()
	for _, p := range params {
		if err := p.read(r, in.Elem().FieldByIndex(p.Field.Index)); err != nil {
			return nil, err
		}
	}
	if !hasJSON {
		return in.Elem().Interface(), nil
	}

	body := json.NewDecoder(http.MaxBytesReader(nil, cmp.Or[io.ReadCloser](r.Body, http.NoBody), maxBody))
	body.DisallowUnknownFields()
	body.UseNumber()

	switch err := body.Decode(in.Interface()); {
	case err == nil, errors.Is(err, io.EOF):
		return in.Elem().Interface(), nil
	default:
		return nil, fmt.Errorf("the request is not the JSON expected: %w", err)
	}
}

func (p Param) read(r *http.Request, field reflect.Value) error {
	switch p.Place {
	case "body":
		field.Set(reflect.ValueOf(cmp.Or[io.ReadCloser](r.Body, http.NoBody)))
	case "path":
		field.SetString(r.PathValue(p.Name))
	case "header":
		text, err := url.PathUnescape(r.Header.Get(p.Name))
		if err != nil {
			return fmt.Errorf("%s is not percent-encoded", p.Name)
		}
		field.SetString(text)
	case "query":
		if query := r.URL.Query(); query.Has(p.Name) {
			return p.parse(query.Get(p.Name), field)
		}
	}

	return nil
}

// parse reads a value of the query. Only a *string tells an empty one from none.
func (p Param) parse(text string, field reflect.Value) error {
	switch {
	case field.Kind() == reflect.Pointer:
		field.Set(reflect.ValueOf(&text))
	case text == "":
	case field.Kind() == reflect.Bool:
		field.SetBool(text == "true")
	case field.CanInt():
		n, err := strconv.ParseInt(text, 10, field.Type().Bits())
		if err != nil {
			return fmt.Errorf("%s must be a whole number, not %q", p.Name, text)
		}
		field.SetInt(n)
	default:
		field.SetString(text)
	}

	return nil
}
