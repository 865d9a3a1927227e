package slacktext

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// This file writes Markdown.

const fence = "```"

var (
	marks      = regexp.MustCompile(`https?://[\w./?=&%#:+~@-]+|\*+|_+|~+|\\[[:punct:]]?|[\[\]` + "`" + `]|&#?\w+;`)
	lineStarts = regexp.MustCompile(`(?m)^( {0,3})(#{1,6}(?: |$)|>|[-=]+ *$)`)
	backticks  = regexp.MustCompile("`+")
	plainLink  = regexp.MustCompile(`^<https?://[\w./?=&%#:+@-]*[[:alnum:]/]>$`)

	brackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "\n", " ")
	inURL    = strings.NewReplacer(
		" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "\n", "", "\r", "")
)

// Escape returns Markdown that shows text as it is. What could not be taken for a mark stays bare.
func Escape(text string) string { return escapeLineStarts(escapeInline(text)) }

func escapeInline(text string) string {
	return replace(marks, text, func(start, end int) string {
		before, after := neighbours(text, start, end)
		return escapeMarks(text[start:end], before, after)
	})
}

// escapeMarks takes one match of marks.
func escapeMarks(run string, before, after rune) string {
	switch run[0] {
	case 'h':
		return run
	case '&':
		return `\` + run
	case '\\':
		if len(run) == 1 && inWord(after) {
			return run
		}
	case '*', '_', '~':
		isSpaced := len(run) < 3 && unicode.IsSpace(before) && unicode.IsSpace(after)
		if isSpaced || run == "~" || run[0] == '_' && inWord(before) && inWord(after) {
			return run
		}
	}

	return `\` + strings.Join(strings.Split(run, ""), `\`)
}

func escapeLineStarts(text string) string { return lineStarts.ReplaceAllString(text, `$1\$2`) }

// Link returns a link whose label is Markdown. Either part may be "".
func Link(label, url string) string {
	url = strings.TrimSpace(url)
	switch {
	case !address.MatchString(url):
		return label
	case strings.TrimSpace(label) == "" || label == url:
		return "<" + inURL.Replace(url) + ">"
	}
	return "[" + strings.Join(strings.Fields(label), " ") + "](" + inURL.Replace(url) + ")"
}

// bareLink takes the brackets off an address that is a link without them.
func bareLink(link string, before, after rune) string {
	if unicode.IsSpace(before) && unicode.IsSpace(after) && plainLink.MatchString(link) {
		return link[1 : len(link)-1]
	}
	return link
}

// Quote makes a quotation of Markdown.
func Quote(markdown string) string {
	lines := strings.Split(markdown, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSuffix("> "+line, " ")
	}
	return strings.Join(lines, "\n")
}

// styled puts a mark around each line, inside its spaces.
func styled(mark, markdown string) string {
	lines := strings.Split(markdown, "\n")
	for i, line := range lines {
		if words := strings.TrimSpace(line); words != "" {
			lines[i] = strings.Replace(line, words, mark+words+mark, 1)
		}
	}
	return strings.Join(lines, "\n")
}

func codeSpan(code string) string {
	if strings.TrimSpace(code) == "" {
		return code
	}

	mark := longerThanAnyIn(code, "`")
	if mark != "`" {
		code = " " + code + " "
	}
	return mark + code + mark
}

// CodeBlock returns a block that shows code as it is.
func CodeBlock(code string) string {
	mark := longerThanAnyIn(code, fence)
	return mark + "\n" + strings.Trim(code, "\n") + "\n" + mark
}

// longerThanAnyIn lengthens a mark of backticks until code cannot end it.
func longerThanAnyIn(code, mark string) string {
	for _, run := range backticks.FindAllString(code, -1) {
		if len(run) >= len(mark) {
			mark = run + "`"
		}
	}
	return mark
}

// Join joins Markdown, and leaves out the parts that are blank.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return strings.TrimSpace(s) == "" }), separator)
}
