package ingest

import (
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/protocol"
)

// moderationKinds are what members tell those in charge, which a timeout does not
// stop, and the moderators' commands, which it does.
func moderationKinds() []kind {
	do := func(method func(moderation.Rules) error) rule { return using((*Tx).ModerationRules, method) }
	const write = auth.MessagesWrite
	return []kind{
		{
			Kinds: []int{protocol.KindFeedback}, Scope: write, Audience: protocol.Author,
			Keep: storedQuietly, DuringTimeout: true,
			Check: func(tx *Tx) error { return moderation.CheckFeedback(tx.Event.Event) },
		},
		{
			Kinds: []int{protocol.KindReport}, Scope: write, Keep: notStored, DuringTimeout: true,
			Command: do(moderation.Rules.ReportCommand),
		},
		{
			Kinds: []int{protocol.KindBan, protocol.KindUnban, protocol.KindTimeout, protocol.KindEndTimeout},
			Scope: write, Keep: notStored, Command: do(moderation.Rules.RestrictCommand),
		},
		{
			Kinds: []int{protocol.KindResolveReport}, Scope: write, Keep: notStored,
			Command: do(moderation.Rules.ResolveCommand),
		},
	}
}
