// Package consequences says, in sentences, what an operator's action would also stop or remove. It changes
// nothing. Where it can, it makes the change and undoes it, so that it cannot disagree with the rules.
package consequences

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
)

// Preview looks ahead in one community of an open relay, for the length of one request.
type Preview struct {
	ctx       context.Context
	relay     *daemon.Instance
	community *community.Community
}

// New returns a Preview whose work ends with ctx.
func New(ctx context.Context, relay *daemon.Instance, of *community.Community) Preview {
	return Preview{ctx, relay, of}
}

// try makes a change and undoes it.
func (p Preview) try(change func(*ingest.Tx) error) error {
	return p.relay.Pipeline.Rehearse(p.ctx, p.community.ID, change, func(*ingest.Tx) error { return nil })
}

// read is for counting, since it keeps no write waiting.
func (p Preview) read(say func(store.Tx) ([]string, error)) ([]string, error) {
	return store.Get(p.ctx, p.relay.DB, p.community.ID, say)
}

func counted(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

func placeName(tx store.Tx, id string) (string, error) {
	ch, err := tx.Channels.Get(id)
	switch {
	case ch == nil:
		return "outside any channel", err
	case ch.Type == channel.DM:
		return "in a DM", nil
	}

	return "in #" + ch.Name, nil
}

// OfAdmission says what to know before a key is added with no invite, given
// whether there is a join policy, and whether the allowlist is on.
func OfAdmission(s member.Standing, policy, allowlist bool) (said []string) {
	if s.Retired {
		said = append(said, "This key was retired, and may have been lost or stolen. Whoever has it will get in again.")
	}
	if policy {
		said = append(said, "They will not be asked to accept the join policy. An invite would ask them.")
	}
	if allowlist && !s.Allowlisted {
		said = append(said, "They will not get in until they are on the allowlist too.")
	}

	return said
}

// OfNewAddress says what to know before an address is added without being chosen for links.
func OfNewAddress(directory *community.Directory, id community.ID, added community.Address) []string {
	if !directory.WouldPrefer(id, added) {
		return nil
	}

	const text = "It will become the preferred address: new invites and webhook URLs will name it in place of %s."
	return []string{fmt.Sprintf(text, directory.Preferred(id).HTTP())}
}

// InviteName names an invite, to start a sentence.
func InviteName(i invite.Invite) string {
	if i.Label == "" {
		return "The invite " + i.ID
	}
	return fmt.Sprintf("The invite %q", i.Label)
}
