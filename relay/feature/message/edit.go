package message

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// CheckEdit lets an author edit while they have access, and an agent's owner even
// without it.
func (r Rules) CheckEdit() error {
	c, rights, err := r.Rights()
	if errors.Is(err, channel.ErrNotFound) {
		return protocol.Invalid("%s", channel.ErrNoAccess.Text)
	} else if err != nil {
		return err
	}

	self, err := r.checkEditor(r.RelayKey)
	switch {
	case err != nil:
		return err
	case self && c.Private && rights.Role == channel.None:
		return protocol.Invalid("%s", channel.ErrNoAccess.Text)
	case c.Archived:
		return channel.ErrArchived
	}
	return nil
}

// checkEditor refuses all but the author of an edit's target and their owner, and reports whether the
// actor is the author. The relay key is that of the relay that may have signed the target for someone.
func (r Rules) checkEditor(relayKey string) (bool, error) {
	target, err := r.sibling("missing e tag for edit target", "edit target event not found")
	if err != nil {
		return false, err
	}

	self, owner, err := r.actorIs(Author(target.Event, relayKey))
	if err != nil {
		return false, err
	}
	if !self && !owner {
		return false, protocol.Invalid("must be event author to edit")
	}
	return self, nil
}

// IndexEdit makes search find the edited event by its new text alone. The event
// itself is signed, and stays as it is; clients apply edits.
func (r Rules) IndexEdit() error {
	target, err := r.Events.Get(r.Event.Tag("e"))
	if target == nil || target.Kind == protocol.KindEdit {
		return err
	}
	return r.Events.SetText(target, r.Event.Content)
}

// Edits returns the edits of an event, the newest first.
func Edits(events history.Store, id string) ([]*history.Entry, error) {
	edits, err := history.Entries(events, protocol.Tagged("e", id, protocol.KindEdit), math.MaxInt32)
	return slices.DeleteFunc(edits, func(edit *history.Entry) bool { return edit.Tag("e") != id }), err
}

// NewestEdit returns the edit that an event's text is now, or nil.
func NewestEdit(events history.Store, id string) (*history.Entry, error) {
	edits, err := history.Entries(events, protocol.Tagged("e", id, protocol.KindEdit), 1)
	if err != nil {
		return nil, err
	}

	// The newest may be damaged, and so left out. Or it edits another event, and only cites this one.
	if len(edits) == 0 || edits[0].Tag("e") != id {
		edits, err = Edits(events, id)
	}
	if len(edits) == 0 {
		return nil, err
	}
	return edits[0], err
}

// Reindex gives an event the text of its newest remaining edit, or its own.
func (r Rules) Reindex(id string) error {
	target, err := r.Events.Get(id)
	if target == nil || target.Kind == protocol.KindEdit {
		return err
	}

	edit, err := NewestEdit(r.Events, id)
	if err != nil {
		return err
	}
	return r.Events.SetText(target, cmp.Or(edit, target).Content)
}
