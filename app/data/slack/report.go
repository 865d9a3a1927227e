package slack

import (
	"slices"

	"github.com/skep-relay/skep/relay/protocol"
)

// maxSkipped bounds the list of what was skipped.
const maxSkipped = 50

// Report is what an import has added, or in a preview what it would.
type Report struct {
	// People counts those in the export who can get a link. Bots and deactivated people do not.
	People int `json:"people"`

	PublicChannels  int `json:"public_channels"`
	PrivateChannels int `json:"private_channels"`
	DMs             int `json:"dms"`
	Messages        int `json:"messages"`
	// A preview does not count these three.
	Reactions int `json:"reactions"`
	Pins      int `json:"pins"`
	Edits     int `json:"edits"`

	// Expired counts those of the messages that are older than the retention, which deletes them once they are here.
	Expired int `json:"expired"`
	// Known counts the messages that an earlier import has brought.
	Known int `json:"known"`
	// Skipped says what could not be imported and why, up to 50 times.
	Skipped []string `json:"skipped"`
}

func (r *Report) skip(what string) {
	if len(r.Skipped) < maxSkipped && !slices.Contains(r.Skipped, what) {
		r.Skipped = append(r.Skipped, what)
	}
}

func (r *Report) countNew(c *conversation) {
	switch {
	case c.isDM():
		r.DMs++
	case c.channel.Private:
		r.PrivateChannels++
	default:
		r.PublicChannels++
	}
}

// addStored adds what the writer has counted.
func (r *Report) addStored(stored Report) {
	r.Messages += stored.Messages
	r.Reactions += stored.Reactions
	r.Pins += stored.Pins
	r.Edits += stored.Edits
	for _, what := range stored.Skipped {
		r.skip(what)
	}
}

func (r *Report) countStored(kind int) {
	switch kind {
	case protocol.KindMessage:
		r.Messages++
	case protocol.KindReaction:
		r.Reactions++
	case protocol.KindPinnedMessage:
		r.Pins++
	case protocol.KindEdit:
		r.Edits++
	}
}
