package main

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
)

// schema describes the control API, with its types written as in TypeScript.
type schema struct {
	endpoints []endpoint
	objects   map[string]*object

	source *source
	err    error
}

type endpoint struct {
	api.Declaration
	group, name, comment string
	// in and out are "void" where there is none.
	in, out string
}

type object struct {
	of      reflect.Type
	comment string
	fields  []field
}

type field struct {
	name, typ, comment string
	// place is "" for a field of the JSON.
	place    string
	optional bool
}

// renamed holds the names of types from other packages whose own says too little, or is taken.
var renamed = map[string]string{
	"slack.Report":       "SlackReport",
	"api.File":           "StoredFile",
	"audit.Fields":       "AuditFields",
	"audit.Words":        "AuditWords",
	"definition.Problem": "DefinitionProblem",
	"problem.Error":      "Problem",
	"protocol.Event":     "NostrEvent",
}

func readSchema() (*schema, error) {
	source, err := readSource()
	if err != nil {
		return nil, err
	}
	s := &schema{objects: map[string]*object{}, source: source}

	declared := map[string]api.Declaration{}
	for _, d := range api.All() {
		declared[d.Method+" "+d.Path] = d
	}

	for _, v := range source.calls["api"] {
		if d, ok := declared[v.argument]; ok {
			comment := capital(strings.TrimPrefix(v.comment, v.name+" "))
			s.endpoints = append(s.endpoints,
				endpoint{d, v.file, v.name, comment, s.name(d.In), s.name(d.Out)})
		}
	}

	return s, s.err
}

// name returns how a type is written, and notes the objects in it.
func (s *schema) name(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[api.None]():
		return "void"
	case t == reflect.TypeFor[api.Stream]():
		return "Blob"
	case t.Kind() == reflect.Struct && t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return "string"
	}

	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.String:
		return cmp.Or(strings.Join(s.source.values[t.String()], " | "), "string")
	case reflect.Interface:
		return "unknown"
	case reflect.Pointer:
		return s.name(t.Elem()) + " | null"
	case reflect.Map:
		return "Record<string, " + s.name(t.Elem()) + ">"
	case reflect.Slice, reflect.Array:
		item := strings.TrimSuffix(s.name(t.Elem()), " | null")
		if strings.Contains(item, "|") {
			item = "(" + item + ")"
		}
		return item + "[]"
	case reflect.Struct:
		return s.addObject(t)
	default:
		return "number"
	}
}

func (s *schema) addObject(t reflect.Type) string {
	name := cmp.Or(renamed[t.String()], t.Name())
	if known := s.objects[name]; known != nil {
		if known.of != t {
			s.err = errors.Join(s.err, fmt.Errorf("%v and %v have one name: add one of them to renamed", known.of, t))
		}
		return name
	}

	o := &object{of: t, comment: strings.Replace(s.source.comments[t.String()], t.Name(), name, 1)}
	s.objects[name] = o
	o.fields = s.fields(t)

	return name
}

// fields lists a struct's fields, with those of embedded structs in their place.
func (s *schema) fields(t reflect.Type) []field {
	params, _ := api.Declaration{In: t}.Params()

	var all []field
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Anonymous && name == "" {
			all = append(all, s.fields(f.Type)...)
			continue
		}

		described := field{name: cmp.Or(name, f.Name), optional: strings.Contains(options, "omit")}
		if i := slices.IndexFunc(params, func(p api.Param) bool { return p.Field.Name == f.Name }); i >= 0 {
			described.name, described.place = params[i].Name, params[i].Place
		}
		if described.name == "-" || !f.IsExported() {
			continue
		}

		described.typ = strings.ReplaceAll(f.Tag.Get("ts"), "'", `"`)
		if described.typ == "" || described.typ[0] == '|' {
			described.typ = strings.TrimSpace(s.name(f.Type) + " " + described.typ)
		}

		described.comment = s.source.comments[t.String()+"."+f.Name]
		all = append(all, described)
	}

	return all
}

func capital(text string) string {
	if text == "" {
		return ""
	}

	return strings.ToUpper(text[:1]) + text[1:]
}
