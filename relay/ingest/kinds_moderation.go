package ingest

import (
	"github.com/skep-relay/skep/relay/auth"
	"github.com/skep-relay/skep/relay/moderation"
	"github.com/skep-relay/skep/relay/protocol"
)

// moderationKinds are what members tell those in charge, and the moderators' commands.
func moderationKinds() []kind {
	return []kind{
		{
			Kinds: []int{moderation.KindFeedback}, Scope: auth.MessagesWrite, Audience: protocol.Author,
			Keep: storedQuietly, DuringTimeout: true, Check: func(tx *Tx) error { return moderation.CheckFeedback(tx.Event.Event) },
		},
	}
}
