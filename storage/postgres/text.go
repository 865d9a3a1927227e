package postgres

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// PostgreSQL refuses text with NUL or invalid UTF-8 in it, and one refusal ends a whole
// batch. So each such byte is stored as mark and two hex digits, as is mark itself.
const mark = "\x01"

// stored returns a value as a column can hold it.
func stored(value any) any {
	if text, is := value.(string); is {
		return escape(text)
	}
	return value
}

func escape(text string) string {
	if utf8.ValidString(text) && !strings.ContainsAny(text, "\x00"+mark) {
		return text
	}

	var escaped strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r <= rune(mark[0]) || r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&escaped, "%s%02x", mark, text[0])
		} else {
			escaped.WriteString(text[:size])
		}
		text = text[size:]
	}

	return escaped.String()
}

func unescape(text string) string {
	if !strings.Contains(text, mark) {
		return text
	}

	parts := strings.Split(text, mark)
	for i, part := range parts[1:] {
		digits := part[:min(len(part), 2)]
		b, _ := strconv.ParseUint(digits, 16, 8) // escape wrote them
		parts[i+1] = string([]byte{byte(b)}) + part[len(digits):]
	}

	return strings.Join(parts, "")
}
