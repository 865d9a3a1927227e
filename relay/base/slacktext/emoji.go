package slacktext

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"github.com/kyokomi/emoji/v2"
)

var emojiCodes = regexp.MustCompile(emojiPattern)

var skinTones = map[string]string{
	"skin-tone-2": "🏻", "skin-tone-3": "🏼", "skin-tone-4": "🏽", "skin-tone-5": "🏾", "skin-tone-6": "🏿",
}

// Emoji returns the emoji that Slack calls name, such as "tada" or "+1::skin-tone-3". For one
// of a workspace's own it returns "".
func Emoji(name string) string {
	name, tone, _ := strings.Cut(name, "::")
	found := cmp.Or(skinTones[name], strings.TrimSpace(emoji.CodeMap()[":"+name+":"]))
	if found == "" || skinTones[tone] == "" {
		return found
	}

	// A tone follows the first character, in the place of its variation selector.
	first := string([]rune(found)[:1])
	return first + skinTones[tone] + strings.TrimPrefix(found[len(first):], "\ufe0f")
}

// emojiAt converts the :name: at text[start:end], unless it is part of a word, as in an
// address like arn:aws:link:1 or fe80:a:b.
func emojiAt(text string, start, end int) string {
	code := text[start:end]
	if before, after := neighbours(text, start, end); isASCIIWord(before) || isASCIIWord(after) {
		return code
	}
	return cmp.Or(Emoji(strings.Trim(code, ":")), code)
}

func isASCIIWord(r rune) bool { return r <= unicode.MaxASCII && inWord(r) }

func withEmoji(text string) string {
	return replace(emojiCodes, text, func(start, end int) string { return emojiAt(text, start, end) })
}
