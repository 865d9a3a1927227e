package message

import (
	"regexp"
	"unicode/utf8"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// ErrReactionExists refuses a reaction that its author has made already.
var ErrReactionExists = protocol.Duplicate("reaction already exists")

const maxEmoji = 64

// ReactionTarget returns the id in a reaction's last e tag, or "".
func ReactionTarget(e *protocol.Event) string {
	if tag := e.Tags.FindLast("e"); tag != nil && protocol.IsID(tag[1]) {
		return tag[1]
	}
	return ""
}

// shortcode matches NIP-30's name of an emoji, whose colons do not count towards its length.
var shortcode = regexp.MustCompile(`^:([a-z0-9_-]{1,64}):$`)

func isCustomEmoji(e *protocol.Event) bool {
	name := shortcode.FindStringSubmatch(e.Content)
	return name != nil && e.Tags.FindWithValue("emoji", name[1]) != nil
}

// PlaceReaction puts a reaction where its target is, and shows it to no more readers.
func (r Rules) PlaceReaction() error {
	id := ReactionTarget(r.Event.Event)
	if id == "" {
		return protocol.Invalid("reaction must reference a target event via e tag")
	}

	target, err := r.visible(id)
	if err != nil {
		return err
	}
	if target == nil {
		return protocol.Invalid("reaction target event not found")
	}
	r.placeWith(target)
	return nil
}

// CheckReaction allows one live reaction for each target, key and emoji.
func (r Rules) CheckReaction() error {
	e := r.Event.Event
	if n := utf8.RuneCountInString(e.Content); n > maxEmoji && !isCustomEmoji(e) {
		return protocol.Invalid("reaction emoji exceeds %d characters (got %d)", maxEmoji, n)
	}

	earlier, err := history.SameReactions(r.Events, e)
	for _, other := range earlier {
		if !other.Expired(r.Now.Unix()) {
			return ErrReactionExists
		}
	}
	return err
}

// CheckVote requires a forum vote to be on a post or comment in its channel.
func (r Rules) CheckVote() error {
	target, err := r.sibling("missing e tag for vote target", "vote target event not found")
	if err != nil {
		return err
	}
	if target.Kind != protocol.KindForumPost && target.Kind != protocol.KindForumComment {
		return protocol.Invalid("vote target must be a forum post or comment")
	}
	return nil
}
