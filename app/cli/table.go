package cli

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	terminalWidth = 100
	// longestName keeps one long name from crowding out every other column.
	longestName = 32
	gap         = "  "
)

// table prints items as JSON, or else as columns under a header whose names are
// separated by spaces, or the text empty if there is nothing to list.
func table[T any](p printer, items []T, empty, header string, row func(T) []string) error {
	if p.json || len(items) == 0 {
		return p.say(items, "%s", empty)
	}

	var rows [][]string
	for _, item := range items {
		rows = append(rows, row(item))
	}

	return p.say(nil, "%s", fit(strings.Fields(header), rows))
}

// fit lays rows out within terminalWidth. A cell that has no room goes under its row, whole and
// with its column's name, so that keys and ids can still be copied.
func fit(header []string, rows [][]string) string {
	head, lines, below := "", make([]string, len(rows)), make([][]string, len(rows))

	start := 0
	for column, title := range header {
		room, width := terminalWidth-start, 0

		for i, row := range rows {
			cell := plain(row[column])
			if column == 0 {
				cell = clip(cell, longestName)
			}

			switch needs := max(uniseg.StringWidth(cell), len(title)); {
			case cell == "":
			case needs > room:
				below[i] = append(below[i], fmt.Sprintf("%s: %s", strings.ToLower(title), cell))
			default:
				lines[i] = pad(lines[i], start) + cell
				width = max(width, needs)
			}
		}

		if width > 0 {
			head = pad(head, start) + title
			start += width + len(gap)
		}
	}

	all := []string{head}
	for i, line := range lines {
		all = append(all, line)
		all = append(all, wrap(strings.Join(below[i], "; "))...)
	}

	return strings.Join(all, "\n")
}

func pad(line string, width int) string {
	return line + strings.Repeat(" ", max(width-uniseg.StringWidth(line), 0))
}

func clip(text string, width int) string {
	if uniseg.StringWidth(text) <= width {
		return text
	}

	kept := ""
	for letters := uniseg.NewGraphemes(text); letters.Next() && uniseg.StringWidth(kept+letters.Str()) < width; {
		kept += letters.Str()
	}

	return kept + "…"
}

// wrap breaks text between words, into indented lines.
func wrap(text string) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		if last < 0 || uniseg.StringWidth(lines[last]+" "+word) > terminalWidth {
			lines = append(lines, gap+word)
			continue
		}
		lines[last] += " " + word
	}

	return lines
}
