package moderation

import (
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

const maxFeedbackBytes = 32 << 10

var feedbackCategories = []string{"bug", "praise", "needs-work"}

// CheckFeedback refuses feedback that is blank, too long or of an unknown category.
func CheckFeedback(e *protocol.Event) error {
	switch categories := e.Values("category"); {
	case len(categories) > 1:
		return protocol.Invalid("feedback must include at most one category tag")
	case len(categories) == 1 && !slices.Contains(feedbackCategories, categories[0]):
		return protocol.Invalid("unsupported feedback category")
	case strings.TrimSpace(e.Content) == "":
		return protocol.Invalid("feedback body must not be empty")
	case len(e.Content) > maxFeedbackBytes:
		return protocol.Invalid("feedback body exceeds maximum size of %d bytes", maxFeedbackBytes)
	}
	return nil
}
