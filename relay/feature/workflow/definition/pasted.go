package definition

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// pasted lists what editors, web pages and chats put into YAML, and what its author meant.
var pasted = []struct {
	pattern        *regexp.Regexp
	meant, message string
}{
	{regexp.MustCompile("(?m)(?:^|\\A\ufeff? *)(?:```|~~~).*"), "", "a Markdown fence is not YAML; remove this line"},
	{regexp.MustCompile("[\u00a0\u2007\u202f]"), " ", "a no-break space stands where YAML needs a plain space"},
	{regexp.MustCompile(`(?m)^( *-? *)\t[ \t]*`), "$1  ", "a tab stands where YAML needs spaces"},
}

// explain returns the cause of source's problems if it is one of pasted, and otherwise the
// problems. All of these are harmless inside a message, so one is the cause only if the
// problems change without it.
func explain(source string, problems Problems) Problems {
	if len(problems) == 0 {
		return nil
	}

	for _, p := range pasted {
		matches := p.pattern.FindAllStringIndex(source, -1)
		if matches == nil {
			continue
		}

		_, without := read(p.pattern.ReplaceAllString(source, p.meant))
		if slices.EqualFunc(problems, without, func(a, b Problem) bool {
			return a.Line == b.Line && a.Message == b.Message
		}) {
			continue
		}

		// YAML reports a problem at its cause, or where the part that holds the cause began.
		lines := strings.SplitAfterN(source, "\n", problems[0].Line)
		reported := len(source) - len(lines[len(lines)-1])
		nearest := max(slices.IndexFunc(matches, func(match []int) bool { return match[0] >= reported }), 0)

		before := source[:matches[nearest][0]]
		line := strings.Count(before, "\n") + 1
		column := utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:]) + 1
		return Problems{{Line: line, Column: column, Message: p.message, malformed: true}}
	}

	return problems
}
