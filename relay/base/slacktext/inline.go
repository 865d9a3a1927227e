package slacktext

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	referencePattern = `<[^<>\n]+>`
	emojiPattern     = `:[a-z0-9_+-]+:(?::skin-tone-[2-6]:)?`
	// wholePattern matches that within which no mark has a meaning.
	wholePattern = "(?s:```.*?```)|`[^`\n]+`|" + referencePattern + `|https?://[^\s<>]*[^\s<>*_~]|` + emojiPattern
)

var (
	wholes = regexp.MustCompile(wholePattern)
	pieces = regexp.MustCompile(wholePattern + `|\*+|_+|~+`)
)

// styles gives Markdown's mark for each of mrkdwn's.
var styles = map[string]string{"*": "**", "_": "_", "~": "~~"}

// inline converts one line.
func (c Converter) inline(line string) string {
	var out []string
	opened := map[string]int{} // where in out each style began
	end := 0
	for _, at := range pieces.FindAllStringIndex(line, -1) {
		out = append(out, c.words(line[end:at[0]]))
		piece := line[at[0]:at[1]]
		before, after := neighbours(line, at[0], at[1])
		end = at[1]

		start, isOpen := opened[piece]
		switch {
		case isOpen && !unicode.IsSpace(before) && !inWord(after):
			out[start] = styles[piece]
			out = append(out, styles[piece])
			for mark, index := range opened {
				if index >= start {
					delete(opened, mark)
				}
			}
			continue
		case styles[piece] != "" && !inWord(before) && !unicode.IsSpace(after):
			opened[piece] = len(out)
		}

		out = append(out, c.piece(line, at[0], at[1]))
	}

	converted := strings.Join(out, "") + c.words(line[end:])
	if c.AllowMarkdown {
		return converted
	}
	return escapeLineStarts(converted)
}

// piece converts a match of pieces that is no style's mark.
func (c Converter) piece(line string, start, end int) string {
	piece := line[start:end]
	before, after := neighbours(line, start, end)
	switch piece[0] {
	case '`':
		return codeSpan(c.literal(strings.Trim(piece, "`")))
	case '<':
		return bareLink(c.reference(piece), before, after)
	case ':':
		return emojiAt(line, start, end)
	case 'h':
		return entities.Replace(piece)
	}

	if c.AllowMarkdown {
		return piece
	}
	return escapeMarks(piece, before, after)
}

// words converts the text between pieces.
func (c Converter) words(text string) string {
	if c.AllowMarkdown {
		return entities.Replace(text)
	}
	return escapeInline(entities.Replace(text))
}

// neighbours returns the characters around text[start:end]. Beyond either end lies a space.
func neighbours(text string, start, end int) (before, after rune) {
	before, after = ' ', ' '
	if start > 0 {
		before, _ = utf8.DecodeLastRuneInString(text[:start])
	}
	if end < len(text) {
		after, _ = utf8.DecodeRuneInString(text[end:])
	}
	return before, after
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// replace puts in the place of each match what with returns for its bounds.
func replace(pattern *regexp.Regexp, text string, with func(start, end int) string) string {
	var out strings.Builder
	end := 0
	for _, at := range pattern.FindAllStringIndex(text, -1) {
		out.WriteString(text[end:at[0]])
		out.WriteString(with(at[0], at[1]))
		end = at[1]
	}
	return out.String() + text[end:]
}
