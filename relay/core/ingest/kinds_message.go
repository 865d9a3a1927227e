package ingest

import (
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

// messageKinds are what is said in channels, and what refers to it.
func messageKinds() []kind {
	do := func(method func(message.Rules) error) rule { return using((*Tx).MessageRules, method) }
	const write = auth.MessagesWrite
	return []kind{
		// 11 is a NIP-29 client's thread, and 1111 a comment on one, or on an article.
		{
			Kinds: []int{
				protocol.KindMessage, protocol.KindMessageV2, protocol.KindForumPost, protocol.KindForumComment,
				protocol.KindThread,
			},
			Scope: write, Place: inNamedChannel, Threaded: true, Searchable: true,
		},
		{Kinds: []int{protocol.KindComment}, Scope: write, Place: inNamedChannelOrWithRepository, Searchable: true},
		{
			Kinds: []int{protocol.KindDiff}, Scope: write, Place: inNamedChannel, Threaded: true, Searchable: true,
			Check: do(message.Rules.CheckDiff),
		},
		{Kinds: []int{protocol.KindForumVote}, Scope: write, Place: inNamedChannel, Check: do(message.Rules.CheckVote)},
		// Pins, bookmarks, scheduled messages and reminders of a message.
		{Kinds: []int{
			protocol.KindPinnedMessage, protocol.KindBookmarkedMessage, protocol.KindScheduledMessage,
			protocol.KindMessageReminder,
		}, Scope: write, Place: inNamedChannel, Threaded: true},
		// A canvas; a huddle's start, joins, leaves, end and guidelines.
		{
			Kinds: []int{
				protocol.KindCanvas, protocol.KindHuddleStarted, protocol.KindHuddleJoined, protocol.KindHuddleLeft,
				protocol.KindHuddleEnded, protocol.KindHuddleGuidelines,
			}, Scope: auth.ChannelsWrite, Place: inNamedChannel,
			Threaded: true,
		},

		{
			Kinds: []int{protocol.KindReaction}, Scope: write, Place: do(message.Rules.PlaceReaction),
			Check: do(message.Rules.CheckReaction),
		},
		{
			Kinds: []int{protocol.KindEdit}, Scope: write, Place: inNamedChannel, OwnAccess: true,
			Check: do(message.Rules.CheckEdit), Stored: do(message.Rules.IndexEdit),
		},
		{
			// Its Place gives it its target's readers.
			Kinds: []int{protocol.KindDeletion}, Scope: write, Unconfined: true,
			Place:   inTurn(do(message.Rules.PlaceDeletion), orInOwnPrivateChannel),
			Command: inTurn(deleteRepositories, applyDeletion),
		},
		{
			Kinds: []int{protocol.KindDeleteEvent}, Scope: write, Place: inNamedChannel, OwnAccess: true,
			Command: do(message.Rules.DeleteEvent),
		},
	}
}
