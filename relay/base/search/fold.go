package search

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// plainLetters spells the Latin letters that Unicode does not take apart as people type them
// on a keyboard without them.
var plainLetters = strings.NewReplacer(
	"æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "ħ", "h", "ŧ", "t", "ı", "i",
)

// fold returns text without its differences of case, width, accents and composition. A change
// here needs an upgrade that indexes stored texts again.
func fold(text string) string {
	if IsASCII(text) { // the same, several times faster
		return strings.ToLower(text)
	}

	text = strings.Map(dropAccent, norm.NFKD.String(text))
	text = plainLetters.Replace(cases.Fold().String(text))
	return norm.NFC.String(text)
}

// dropAccent drops what writers add or leave out at will: accents, the vowel points of Hebrew
// and Arabic, and what only shapes a word. It keeps the marks that are part of the spelling,
// such as the vowels of Hindi and Thai.
func dropAccent(r rune) rune {
	const softHyphen, tatweel, dakuten, handakuten = '\u00ad', '\u0640', '\u3099', '\u309a'
	switch {
	case r == dakuten || r == handakuten:
		return r
	case r == softHyphen || r == tatweel:
		return -1
	case unicode.IsMark(r) && unicode.In(r, unicode.Inherited, unicode.Hebrew, unicode.Arabic):
		return -1
	}
	return r
}

// IsASCII reports whether a text has nothing to fold but case.
func IsASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}
