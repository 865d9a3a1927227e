package main

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// consoleCalls writes the console's types, and a function for each endpoint.
func consoleCalls() ([]byte, error) {
	s, err := readSchema()
	if err != nil {
		return nil, err
	}

	var ts bytes.Buffer
	ts.WriteString("// Generated from app/control/api by make generate. Do not edit.\n")
	ts.WriteString("import { endpoint, type Input } from \"./client\";\n\n")

	ts.WriteString("/** The control API's endpoints. A refusal rejects with an ApiError. */\nexport const api = {\n")
	for _, e := range s.endpoints {
		writeCall(&ts, s, e)
	}
	ts.WriteString("};\n")

	for _, name := range slices.Sorted(maps.Keys(s.objects)) {
		writeInterface(&ts, name, s.objects[name])
	}

	return ts.Bytes(), nil
}

// writeCall leaves out an endpoint that moves a file, which is not JSON.
func writeCall(ts *bytes.Buffer, s *schema, e endpoint) {
	params, _ := e.Params()

	required, query := []string{}, []string{}
	for _, p := range params {
		switch p.Place {
		case "path":
			required = append(required, `"`+p.Name+`"`)
		case "query":
			query = append(query, p.Name)
		default:
			return
		}
	}
	if e.out == "Blob" {
		return
	}

	in, path := e.in, e.Path
	if len(required) > 0 {
		in += ", " + strings.Join(required, " | ")
	}
	if s.objects[e.in] != nil {
		in = "Input<" + in + ">"
	}
	if len(query) > 0 {
		path += "?" + strings.Join(query, "&")
	}

	name := strings.ToLower(e.name[:1]) + e.name[1:]
	fmt.Fprintf(ts, "  /** %s */\n  %s: endpoint<%s, %s>(%q, %q),\n", e.comment, name, in, e.out, e.Method, path)
}

func writeInterface(ts *bytes.Buffer, name string, o *object) {
	fmt.Fprintf(ts, "\n/** %s */\nexport interface %s {\n", o.comment, name)

	for _, f := range o.fields {
		if f.place == "header" || f.place == "body" {
			continue
		}
		if f.comment != "" {
			fmt.Fprintf(ts, "  /** %s */\n", f.comment)
		}
		if f.optional {
			f.name += "?"
		}
		fmt.Fprintf(ts, "  %s: %s;\n", f.name, f.typ)
	}

	ts.WriteString("}\n")
}

func controlPage() ([]byte, error) {
	s, err := readSchema()
	if err != nil {
		return nil, err
	}

	p := newPage("The control API", "app/control/api")
	p.paragraph("Every path starts with `/control/v1`. " +
		"[The command line](../cli.md#the-control-api) says how to reach it.\n" +
		"Add `?community=HOST` for another community than the first. A `{key}` is an npub or hex, and times are\n" +
		"Unix seconds. An input is JSON whose fields may be left out; an unknown one is refused. A refusal is\n" +
		"`{\"error\": \"…\"}` with a status of 400 or more.")

	group := ""
	for _, e := range s.endpoints {
		if e.group != group {
			group = e.group
			p.paragraph("## " + capital(group))
			p.table("Call", "Input", "Output", "What it does")
		}
		p.row(code(e.Method+" "+e.Path), typeCell(e.in), typeCell(e.out), e.comment)
	}

	p.paragraph("## Types")
	p.table("Type", "Fields")
	for _, name := range slices.Sorted(maps.Keys(s.objects)) {
		var fields []string
		for _, f := range s.objects[name].fields {
			fields = append(fields, fieldCell(f))
		}
		p.row(code(name), strings.Join(fields, ", "))
	}

	return p.Bytes(), nil
}

func typeCell(typ string) string {
	switch typ {
	case "void":
		return ""
	case "Blob":
		return "a file"
	}

	return code(typ)
}

func fieldCell(f field) string {
	switch f.place {
	case "":
		return code(f.name + ": " + f.typ)
	case "body":
		return "the file as the body"
	}

	return code(f.name+": "+f.typ) + " in the " + f.place
}
