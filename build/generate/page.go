package main

import (
	"bytes"
	"fmt"
	"strings"
)

// page is a Markdown page under construction.
type page struct{ bytes.Buffer }

// newPage starts a page with its title, and tells editors which source it is made from.
func newPage(title, source string) *page {
	p := &page{}
	fmt.Fprintf(p, "<!-- Generated from %s by make generate. Do not edit. -->\n", source)
	p.paragraph("# " + title)

	return p
}

// paragraph adds a heading or a block of text.
func (p *page) paragraph(text string) {
	fmt.Fprintf(p, "\n%s\n", text)
}

// table starts a table, to which row adds.
func (p *page) table(columns ...string) {
	p.WriteString("\n")
	p.row(columns...)
	fmt.Fprintf(p, "%s|\n", strings.Repeat("|---", len(columns)))
}

var cellEscaper = strings.NewReplacer("|", `\|`, "\n", " ")

func (p *page) row(cells ...string) {
	for _, cell := range cells {
		fmt.Fprintf(p, "| %s ", cellEscaper.Replace(cell))
	}
	p.WriteString("|\n")
}

// code sets text as code, unless there is none.
func code(text string) string {
	if text == "" {
		return ""
	}

	return "`" + text + "`"
}
