package ingest

import (
	"math"
	"net/http"
	"slices"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// anyAge is for what a key says about itself: clients hand that to each new relay as it was signed.
const anyAge = math.MaxInt32

// plainKinds are the global kinds of ordinary Nostr.
func plainKinds() []kind {
	return []kind{
		// Notes and articles. A note may be a comment on a repository's issue or patch.
		{Kinds: []int{protocol.KindNote}, Scope: auth.MessagesWrite, Place: withRepositoryIfAny, Searchable: true},
		{Kinds: []int{protocol.KindArticle}, Scope: auth.MessagesWrite, Place: orInOwnPrivateChannel, Searchable: true},
		// What a key lists about itself.
		{
			Kinds: []int{
				protocol.KindContacts, protocol.KindMutes, protocol.KindPins, protocol.KindRelays,
				protocol.KindBookmarks, protocol.KindGroups, protocol.KindEmoji, protocol.KindDMRelays,
				protocol.KindFollowSet, protocol.KindBookmarkSet, protocol.KindEmojiSet, protocol.KindAppData,
				protocol.KindUserStatus, protocol.KindFileServers,
			},
			Scope: auth.UsersWrite, Unconfined: true, Backdated: anyAge,
		},
		{
			Kinds: []int{protocol.KindProfile}, Scope: auth.UsersWrite, Searchable: true, Backdated: anyAge,
			Check:  func(tx *Tx) error { return profile.Check(tx.Event.Event) },
			Stored: func(tx *Tx) error { return profile.Register(tx.Handles, tx.Event.Event, tx.ownsDomain) },
		},
		// NIP-59 has a wrap signed by a throwaway key, and dated up to two days back.
		{
			Kinds: []int{protocol.KindGiftWrap}, Scope: auth.MessagesWrite, Audience: protocol.Addressees,
			SocketOnly: true, AnySigner: true, Backdated: 2 * 24 * 60 * 60,
		},
		{Kinds: []int{protocol.KindSocketAuth}, Refusal: protocol.Invalid("AUTH events cannot be submitted via EVENT")},
		{
			Kinds:   []int{protocol.KindPushLease},
			Refusal: protocol.Refuse(http.StatusBadRequest, "invalid: push not supported"),
		},
	}
}

// ownsDomain reports whether the community answers to a name, on any port.
func (tx *Tx) ownsDomain(domain string) bool {
	return slices.ContainsFunc(tx.pipeline.env.Directory.Addresses(tx.Community.ID), func(a community.Address) bool {
		return a.Name() == domain || a.IsLoopback() && community.Address{Host: domain}.IsLoopback()
	})
}
