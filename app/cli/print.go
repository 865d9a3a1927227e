package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

// printer writes a command's result, for a person or with --json for a script.
type printer struct {
	out  io.Writer
	json bool
}

func (a *app) printer(cmd *cobra.Command) printer { return printer{cmd.OutOrStdout(), a.json} }

// say prints result as JSON, or else the formatted text and a newline. Pass
// text that users wrote through plain.
func (p printer) say(result any, format string, args ...any) error {
	if p.json {
		return json.NewEncoder(p.out).Encode(result)
	}
	_, err := fmt.Fprintf(p.out, format+"\n", args...)
	return err
}

// done is say for a command that has no result.
func (p printer) done(format string, args ...any) error { return p.say(struct{}{}, format, args...) }

// noteCut says that a list may be only a part, if it is as long as it can be.
func noteCut(listed, most int) {
	if listed >= most {
		fmt.Fprintf(os.Stderr, "The list stops at %d, and there may be more.\n", most)
	}
}

// columns aligns rows of cells.
func columns(rows [][]string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = plain(cell)
		}
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush() // a Builder cannot fail
	var lines []string
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return strings.Join(lines, "\n")
}

// plain makes one line of text that cannot steer a terminal.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

// when shows a Unix time on the local clock.
func when(unix int64) string { return time.Unix(unix, 0).Format("2006-01-02 15:04") }

// nameOf fills a list's first column.
func nameOf(p api.Person) string { return cmp.Or(p.Name, "(no name)") }

// called is how a sentence names a key. Anyone can take any name, so the npub always shows.
func called(p api.Person) string {
	if p.Name == "" {
		return p.Npub
	}
	return fmt.Sprintf("%s (%s)", plain(p.Name), p.Npub)
}

func plainLines(sentences []string) string {
	lines := make([]string, len(sentences))
	for i, sentence := range sentences {
		lines[i] = plain(sentence)
	}
	return strings.Join(lines, "\n")
}

func byteSize(n int64) string { return humanize.Bytes(uint64(max(n, 0))) }

// paragraphs is table for items with too much text for a row: each is a block of labelled lines.
func paragraphs[T any](p printer, items []T, empty string, lines func(T) [][]string) error {
	if len(items) == 0 {
		return p.say(items, "%s", empty)
	}
	blocks := make([]string, len(items))
	for i, item := range items {
		blocks[i] = columns(lines(item))
	}
	return p.say(items, "%s", strings.Join(blocks, "\n\n"))
}
