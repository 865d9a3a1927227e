package sqlstore

import (
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// reader is whose view is wanted. The zero reader is the relay.
type reader struct {
	key     string
	guests  []string // among it and its owners
	dialect *Dialect
}

// reader looks up what binds a key, so that no caller can forget to.
func (h handle) reader(key string) (reader, error) {
	guests, err := member.GuestsOver(members{h}, key)
	return reader{key: key, guests: guests, dialect: h.dialect}, err
}

// visibleTo is the stored half of the visibility rule; the hub's deliver is the other.
func (w *where) visibleTo(r reader, now int64, channelChecked bool) {
	w.and(`(e.expires_at = 0 OR e.expires_at > ?)`, now)
	w.and(`(e.audience = 0 OR (e.audience & 1) <> 0 AND e.pubkey = ? OR (e.audience & 2) <> 0 AND `+
		strings.Replace(hasTag, "%s", "?", 1)+`)`, unhex(r.key), tagKey("p", r.key))

	access := r.access()
	w.and(`(e.cited IS NULL OR NOT EXISTS (`+citedChannel+` AND NOT (`+access.text+`)))`, access.args...)
	if channelChecked {
		return
	}

	w.and(`(e.channel = '' OR EXISTS (`+liveChannel+`e.channel AND `+access.text+`))`, access.args...)
	for _, guest := range r.guests {
		w.withoutStrangers(r, guest, now)
	}
}

// withoutStrangers leaves, of the events for the whole community, the reader's and the guest's own,
// what the guest's peers say of themselves, and the profiles of those who wrote in its channels.
func (w *where) withoutStrangers(r reader, guest string, now int64) {
	personal := where{}
	personal.in(`e.kind IN (%s)`, kindArguments(channel.PersonalKinds))

	author, peers, named := r.dialect.AuthorInHex, peersOf(guest, false), peersOf(guest, true)
	w.and(`(e.channel <> '' OR e.audience <> 0 OR e.pubkey IN (?, ?)
		OR e.kind = ? AND (`+author+` IN (`+named.text+`) OR EXISTS (`+wroteNear+`e.pubkey))
		OR `+author+` IN (`+peers.text+`)`+personal.text+`)`,
		slices.Concat([]any{unhex(r.key), unhex(guest), int64(protocol.KindProfile)},
			named.args, []any{guest, now}, peers.args, personal.args)...)
}

const (
	anyChannel = `SELECT TRUE FROM channels c WHERE c.community = :community`
	// liveChannel selects a channel that is not deleted. Its id follows.
	liveChannel = anyChannel + ` AND NOT c.deleted AND c.id = `
	// citedChannel selects the channels that event e cites.
	citedChannel = anyChannel + ` AND e.cited LIKE '%' || c.id || '%'`

	isMember = `EXISTS (
		SELECT 1 FROM channel_members m WHERE m.community = :community AND m.channel = c.id AND m.pubkey = ?)`
)

// access returns what holds if the reader has access to channel c, or had when that was deleted.
func (r reader) access() where {
	w := where{text: `(NOT c.private OR ` + isMember + `)`, args: []any{r.key}}
	for _, guest := range r.guests {
		w.and(`(c.type = 'dm' OR `+isMember+`)`, guest)
	}
	return w
}
