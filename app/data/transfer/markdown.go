package transfer

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	punctuation = regexp.MustCompile("[\\\\`*_<>\\[\\]#&~|]")
	active      = regexp.MustCompile(`<[A-Za-z/!?]|!\[`) // HTML, or a picture that a viewer would fetch
	backticks   = regexp.MustCompile("`+")
)

// literal returns a name as one line that Markdown shows as it is.
func literal(name string) string {
	return punctuation.ReplaceAllString(strings.Join(strings.Fields(printable(name)), " "), `\$0`)
}

// inert returns a message's own Markdown, or a code block of it if it is code or would
// make a viewer do anything.
func inert(content string, code bool) string {
	content = strings.TrimRight(printable(strings.ReplaceAll(content, "\r\n", "\n")), "\n")
	if !code && !active.MatchString(content) {
		return content
	}

	fence := "```"
	for _, run := range backticks.FindAllString(content, -1) {
		fence = max(fence, run+"`")
	}
	return fence + "\n" + content + "\n" + fence
}

// printable leaves nothing that could steer a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}
