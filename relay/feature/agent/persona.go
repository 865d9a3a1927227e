package agent

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skep-relay/skep/relay/protocol"
)

const maxSlugChars = 64

var personaSlug = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)

// CheckPersona is CheckCatalog for kind 30175, whose names are narrower.
func (r Rules) CheckPersona() error {
	if err := r.checkShareable("persona event"); err != nil {
		return err
	}
	if !personaSlug.MatchString(r.Event.Tag("d")) {
		return protocol.Invalid(
			"persona event `d` tag must start with a lowercase letter or digit, and match [a-z0-9_-] after that")
	}
	return nil
}

// CheckCatalog refuses a badly named kind 30178, and keeps it to its author unless
// it is marked as shared.
func (r Rules) CheckCatalog() error { return r.checkShareable("team-catalog event") }

func (r Rules) checkShareable(label string) error {
	switch shared := r.Event.Named("shared"); {
	case len(shared) == 0:
		r.Event.Audience = protocol.Author
	case len(shared) > 1:
		return protocol.Invalid("%s must have at most one `shared` tag (got %d)", label, len(shared))
	case !slices.Equal(shared[0], protocol.Tag{"shared", "true"}):
		return protocol.Invalid("%s `shared` tag must be exactly [\"shared\",\"true\"]", label)
	}

	slug := r.Event.Tag("d")
	switch tags, chars := len(r.Event.Named("d")), utf8.RuneCountInString(slug); {
	case tags != 1:
		return protocol.Invalid("%s must have exactly one `d` tag (got %d)", label, tags)
	case chars == 0:
		return protocol.Invalid("%s `d` tag must not be empty", label)
	case chars > maxSlugChars:
		return protocol.Invalid("%s `d` tag too long (%d chars, max %d)", label, chars, maxSlugChars)
	case strings.ContainsFunc(slug, func(c rune) bool { return unicode.IsControl(c) || unicode.IsSpace(c) }):
		return protocol.Invalid("%s `d` tag must not contain control characters or whitespace", label)
	}
	return nil
}
