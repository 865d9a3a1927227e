package message

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// maxTargets is how many events one kind 5 may name.
const maxTargets = 500

var errNoTarget = protocol.Invalid("target event not found")

// Deletion is what a kind 5 (NIP-09) deletes.
type Deletion struct {
	Targets []*history.Entry
	// spared is set if it also names something that is there and stays.
	spared bool
}

// TargetTags returns the tags by which a deletion names events.
func TargetTags(e *protocol.Event) protocol.Tags {
	return slices.DeleteFunc(slices.Clone(e.Tags), func(tag protocol.Tag) bool {
		return len(tag) < 2 || tag[0] != "e" && tag[0] != "a"
	})
}

// Deletion returns the events that a kind 5 names and the actor may delete. The others are
// passed over, unless that leaves none: then it is refused as for the first of them.
func (r Rules) Deletion() (Deletion, error) {
	tags := TargetTags(r.Event.Event)
	if len(tags) == 0 {
		return Deletion{}, protocol.Invalid("missing e or a tag for target")
	}
	if len(tags) > maxTargets {
		return Deletion{}, protocol.Invalid("a deletion may name at most %d events (got %d)", maxTargets, len(tags))
	}

	if slices.ContainsFunc(tags, isMalformedID) { // As in Buzz, its other tags then delete nothing either.
		return Deletion{}, errNoTarget
	}

	var (
		found   Deletion
		refusal error
	)
	for _, tag := range tags {
		target, err := r.deletable(tag)
		if err == nil {
			r.take(&found, target)
			continue
		}
		if protocol.AsRefusal(err) == nil {
			return Deletion{}, err
		}
		refusal = cmp.Or(refusal, err)

		stored, err := r.Events.Get(tag[1])
		if err != nil {
			return Deletion{}, err
		}
		found.spared = found.spared || stored != nil || tag[0] == "a"
	}

	if len(found.Targets) == 0 {
		return found, refusal
	}
	return found, nil
}

func isMalformedID(tag protocol.Tag) bool { return tag[0] == "e" && !protocol.IsID(tag[1]) }

// take spares a deletion, which by NIP-09 cannot be undone. A moderator can still remove its words.
func (r Rules) take(x *Deletion, target *history.Entry) {
	moderates := r.Operator || r.Actor == r.RelayKey
	if target != nil && target.Kind == protocol.KindDeletion && !moderates {
		x.spared = true
		return
	}
	x.add(target)
}

// CheckNotDeleted refuses a version that is older than a deletion of its address, which is for
// all versions up to its time. One that is dated ahead does not count yet.
func (r Rules) CheckNotDeleted() error {
	e, now := r.Event, r.Now.Unix()
	d, replaceable := e.Slot()
	if !replaceable || e.Time() >= now {
		return nil
	}

	later, err := r.Events.Find(history.Query{Max: 1, Filter: protocol.Filter{
		Kinds: []int{protocol.KindDeletion}, Authors: []string{e.PubKey}, Since: e.Time() + 1, Until: &now,
		Tags: map[string][]string{"a": {protocol.Address(e.Kind, e.PubKey, d)}},
	}})
	if err != nil {
		return err
	}
	if len(later) > 0 {
		return protocol.Invalid("its author has deleted this version")
	}
	return nil
}

// add takes an event once, though clients name it by both its id and its address.
func (x *Deletion) add(target *history.Entry) {
	if target != nil && !slices.ContainsFunc(x.Targets, func(e *history.Entry) bool { return e.ID == target.ID }) {
		x.Targets = append(x.Targets, target)
	}
}

// canBeShown reports whether the kind 5 itself may go to its targets' readers. They must be the
// same for all, and it must name nothing that stays, since clients hide whatever a deletion names.
func (x Deletion) canBeShown() bool {
	return !x.spared && !slices.ContainsFunc(x.Targets, func(e *history.Entry) bool {
		first := x.Targets[0]
		return e.Channel != first.Channel || e.Audience != first.Audience || !slices.Equal(e.Cited, first.Cited)
	})
}

// deletable returns the event that a tag names, once it has checked that the actor may delete it.
// It is nil for an address that holds nothing old enough.
func (r Rules) deletable(tag protocol.Tag) (*history.Entry, error) {
	find := r.identified
	if tag[0] == "a" {
		find = r.addressed
	}

	target, err := find(tag[1])
	if err != nil {
		return nil, err
	}
	if target == nil || target.Channel == "" || r.Operator || r.Actor == r.RelayKey {
		return target, nil
	}

	c, err := channel.Access(r.Store, target.Channel, r.Actor)
	if err != nil {
		return nil, err
	}
	if c.Archived {
		return nil, channel.ErrArchived
	}
	return target, nil
}

func (r Rules) identified(id string) (*history.Entry, error) {
	target, err := r.visible(id)
	if err != nil {
		return nil, err
	}
	if target == nil {
		return nil, errNoTarget
	}
	return target, r.checkAuthor(Author(target.Event, r.RelayKey))
}

func (r Rules) addressed(address string) (*history.Entry, error) {
	parts := append(strings.SplitN(address, ":", 3), "", "")
	kind, err := strconv.Atoi(parts[0])
	if err != nil {
		return nil, protocol.Invalid("invalid a-tag format")
	}
	if !protocol.IsID(parts[1]) {
		return nil, protocol.Invalid("invalid a-tag format")
	}

	if err := r.checkAuthor(parts[1]); err != nil {
		return nil, err
	}
	if !protocol.HasSlot(kind) {
		return nil, nil
	}

	target, err := history.Current(r.Events, kind, parts[1], parts[2])
	if target == nil || target.Time() > r.Event.Time() {
		return nil, err
	}
	return target, nil
}

// checkAuthor lets the operator delete, and the author, its owner or the key that took its place.
func (r Rules) checkAuthor(author string) error {
	self, owner, err := r.actorIs(author)
	if err != nil {
		return err
	}
	latest, err := member.Latest(r.Standings, author)
	if err != nil {
		return err
	}

	if !self && !owner && !r.Operator && latest.Key != r.Actor {
		return protocol.Invalid("must be event author")
	}
	return nil
}

// PlaceDeletion puts a kind 5 where its targets are, and shows it to no more readers.
func (r Rules) PlaceDeletion() error {
	deletion, err := r.Deletion()
	if err != nil {
		return err
	}
	r.place(deletion)
	return nil
}

func (r Rules) place(deletion Deletion) {
	if !deletion.canBeShown() {
		r.Event.Audience = protocol.Author
		return
	}
	for _, target := range deletion.Targets {
		r.placeWith(target)
	}
}

func (r Rules) placeWith(target *history.Entry) {
	r.Event.Channel = target.Channel
	r.Event.Cite(target.Cited...)
	if target.Audience != protocol.Everyone && target.Kind != protocol.KindPersona &&
		target.Kind != protocol.KindTeamCatalog {
		r.Event.Audience = protocol.Author | protocol.Addressees
	}
}

// ApplyDeletion carries out kind 5. Buzz's apps read only its first e tag, so of several targets the
// relay tells each channel itself.
func (r Rules) ApplyDeletion() error {
	deletion, err := r.Deletion()
	if err != nil {
		return err
	}

	several, shown := len(TargetTags(r.Event.Event)) > 1, deletion.canBeShown()
	for _, target := range deletion.Targets {
		told := shown && target.ID == r.Event.Tag("e")
		if several && !told && target.Channel != "" && target.Audience == protocol.Everyone {
			r.Emit(DeletionDraft(target.ID, target))
		}
	}
	return r.eraseAll(deletion.Targets)
}

// eraseAll reads each target again, since an edit goes with its message.
func (r Rules) eraseAll(targets []*history.Entry) error {
	for _, target := range targets {
		left, err := r.Events.Get(target.ID)
		if err != nil {
			return err
		}
		if left == nil {
			continue
		}

		if err := r.Erase(left); err != nil {
			return err
		}
	}
	return nil
}
