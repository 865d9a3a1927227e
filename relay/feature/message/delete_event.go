package message

import (
	"slices"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

func (r Rules) checkOneTarget() error {
	e, a := len(r.Event.Values("e")), len(r.Event.Values("a"))
	if e+a > 1 {
		return protocol.Invalid("deletion events must reference exactly one target via e or a tag (got e=%d, a=%d)",
			e, a)
	}
	return nil
}

var moderationTags = []string{"action_id", "reason_code", "public_reason"}

// DeleteEvent carries out kind 9005. Only someone with authority over the author
// may give a moderator's reasons.
func (r Rules) DeleteEvent() error {
	if err := r.checkOneTarget(); err != nil {
		return err
	}
	c, rights, err := r.Rights()
	if err != nil {
		return err
	}
	target, err := r.sibling("missing e tag for target event", "target event not found")
	if err != nil {
		return err
	}
	self, owner, err := r.actorIs(Author(target.Event, r.RelayKey))
	if err != nil {
		return err
	}
	moderates, err := r.moderates(c, rights, target)
	if err != nil {
		return err
	}
	fields := channel.Fields{"target_event_id": target.ID}
	for _, tag := range r.Event.Tags {
		if len(tag) > 1 && slices.Contains(moderationTags, tag[0]) {
			fields[tag[0]] = tag[1]
		}
	}
	ownWords := self && len(fields) == 1 && (!c.Private || rights.Role != channel.None)
	switch action := r.Event.Tag("action_id"); {
	case action != "" && uuid.Validate(action) != nil:
		return protocol.Invalid("invalid action_id tag")
	case !ownWords && !owner && !moderates:
		return protocol.Invalid("must be event author or channel owner/admin")
	case target.PubKey == r.RelayKey && protocol.IsAddressable(target.Kind):
		return protocol.Invalid("the relay's lists cannot be deleted")
	case c.Archived:
		return channel.ErrArchived
	}

	r.Announce(c.ID, "message_deleted", fields)
	r.Audit("message_deleted", c.ID, audit.Fields{
		Target: Author(target.Event, r.RelayKey), Reason: r.Event.Tag("public_reason"), Related: target.ID,
	})
	return r.Erase(target)
}

// DeletionDraft returns the relay's own kind 9005 for an event, for the readers of an entry.
func DeletionDraft(id string, of *history.Entry) act.Draft {
	return act.Draft{Channel: of.Channel, Cited: of.Cited, Draft: protocol.Draft{
		Kind: protocol.KindDeleteEvent, Tags: protocol.Tags{{"h", of.Channel}, {"e", id}},
	}}
}

// moderates reports whether the actor may delete an event of somebody else's. The community's owner
// and admins may in the channels that they read, but not in a DM, nor a repository or workflow.
func (r Rules) moderates(c *channel.Channel, rights channel.Rights, target *history.Entry) (bool, error) {
	if rights.Role.Elevated() {
		return true, nil
	}
	if c.Type == channel.DM || protocol.IsAddressable(target.Kind) {
		return false, nil
	}

	standing, err := r.Standings.Get(r.Actor)
	reads := !c.Private || rights.Role != channel.None
	return reads && standing.Role.Manages(), err
}

// Erase takes an event out of every read, and with it the edits that hold its text.
// It asks for no permission.
func (r Rules) Erase(target *history.Entry) error {
	edits, err := Edits(r.Events, target.ID)
	if err != nil {
		return err
	}

	for _, entry := range append(edits, target) {
		if err := r.Events.Delete(entry); err != nil {
			return err
		}
	}

	r.Erased = append(r.Erased, target)
	if target.Kind == protocol.KindEdit {
		return r.Reindex(target.Tag("e"))
	}
	return r.uncountReply(target)
}
