package message

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// These rules are for imported events. They are the past: their authors may have left
// since, and what they answer may have been deleted.

// PlaceImportedReply is PlaceInThread, except that a reply whose parent is missing
// takes the place that its tags claim.
func (r Rules) PlaceImportedReply() error {
	root, parentID := Ancestors(r.Event.Event)
	if parentID == "" {
		return nil
	}

	parent, err := r.Events.Get(parentID)
	if err != nil {
		return err
	}
	if parent != nil {
		return r.PlaceInThread()
	}

	if top, err := r.Events.Get(root); err != nil {
		return err
	} else if top != nil && top.Channel != r.Event.Channel {
		return protocol.Invalid("root event belongs to a different channel")
	}

	r.Event.Thread = history.Thread{Root: root, Depth: 2}
	if root == parentID {
		r.Event.Thread.Depth, r.Event.Thread.Broadcast = 1, r.Event.Tag("broadcast") == "1"
	}
	return nil
}

// CheckImportedEdit is CheckEdit without regard to access. The source is the other relay's key.
func (r Rules) CheckImportedEdit(source string) error {
	_, err := r.checkEditor(source)
	return err
}

// IndexImportedEdit is IndexEdit for an edit that need not be the newest.
func (r Rules) IndexImportedEdit() error {
	newest, err := NewestEdit(r.Events, r.Event.Tag("e"))
	if newest == nil || newest.ID != r.Event.ID {
		return err
	}
	return r.IndexEdit()
}

// DeleteImported erases the targets of a kind 5 or 9005, if its signer may, and puts
// the deletion where they were. Of a target that is not here, only its replies can tell where.
func (r Rules) DeleteImported(source string) error {
	var deletion Deletion
	for _, tag := range TargetTags(r.Event.Event) {
		target, err := r.importedTarget(tag)
		if err != nil {
			return err
		}
		if target == nil {
			continue
		}

		if err := r.checkImportedDeletion(target, source); err != nil {
			return err
		}
		deletion.add(target)
	}

	if len(deletion.Targets) == 0 {
		return r.placeWithReplies()
	}

	r.place(deletion)
	return r.eraseAll(deletion.Targets)
}

// placeWithReplies puts the deletion of one event in the channel of its thread, if nothing else
// leads readers there.
func (r Rules) placeWithReplies() error {
	root := r.Event.Tag("e")
	if root == "" || len(TargetTags(r.Event.Event)) > 1 {
		return nil
	}

	summary, err := r.Threads.Get(root)
	if summary.Descendants == 0 {
		return err
	}

	hits, err := r.Events.Find(history.Query{Filter: protocol.Tagged("e", root), Max: protocol.MaxLimit})
	if err != nil {
		return err
	}
	for _, hit := range hits {
		reply, err := r.Events.Get(hit.ID)
		if err != nil {
			return err
		}
		if reply == nil || reply.Thread.Root != root {
			continue
		}

		reached, err := r.HasDeletion(root, reply.Channel)
		if !reached {
			r.Event.Channel = reply.Channel
		}
		return err
	}
	return nil
}

// HasDeletion reports whether a channel holds a deletion of an event.
func (r Rules) HasDeletion(id, channel string) (bool, error) {
	filter := protocol.Tagged("e", id, protocol.KindDeletion, protocol.KindDeleteEvent)
	deletions, err := history.Entries(r.Events, filter, protocol.MaxLimit)
	return slices.ContainsFunc(deletions, func(e *history.Entry) bool { return e.Channel == channel }), err
}

func (r Rules) importedTarget(tag protocol.Tag) (*history.Entry, error) {
	if tag[0] == "a" {
		return r.addressed(tag[1])
	}
	return r.Events.Get(tag[1])
}

func (r Rules) checkImportedDeletion(target *history.Entry, source string) error {
	if target.PubKey == r.RelayKey && protocol.HasSlot(target.Kind) {
		return protocol.Invalid("the relay's lists cannot be deleted")
	}

	self, owner, err := r.actorIs(Author(target.Event, source))
	if err != nil {
		return err
	}
	role, err := r.Store.Role(target.Channel, r.Actor)
	if err != nil {
		return err
	}

	if moderates := r.Event.Kind == protocol.KindDeleteEvent && role.Elevated(); !self && !owner && !moderates {
		return protocol.Invalid("its signer may not delete that event")
	}
	return nil
}

// FollowNotice erases the event that the source's own system message says was deleted.
// That covers a moderator who is no longer one.
func (r Rules) FollowNotice() error {
	fields := gjson.GetMany(r.Event.Content, "type", "target_event_id")
	if fields[0].Str != "message_deleted" || !protocol.IsID(fields[1].Str) {
		return nil
	}
	target, err := r.Events.Get(fields[1].Str)
	if target == nil || target.Channel != r.Event.Channel || protocol.IsAddressable(target.Kind) {
		return err
	}
	return r.Erase(target)
}
