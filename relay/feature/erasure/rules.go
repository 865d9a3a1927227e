package erasure

import (
	"maps"
	"math"
	"net/http"
	"slices"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/imported"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

// Rules records what is to go. It asks for no permission.
type Rules struct {
	*act.Act
	Store   Store
	Roster  member.Roster
	Events  history.Store
	Files   media.Store
	Imports imported.Store
}

// ErasePerson has the data of all of a person's keys erased, and takes them out of the community
// unless they own it.
func (r Rules) ErasePerson(key string) error {
	keys, err := member.KeysOf(r.Roster.Store, key)
	if err != nil {
		return err
	}
	if slices.Contains(keys, r.HostKey) || slices.Contains(keys, r.RelayKey) {
		return protocol.Refuse(http.StatusBadRequest, "the relay's own two keys cannot be erased")
	}

	for _, one := range keys {
		until, err := r.until(one)
		if err != nil {
			return err
		}
		if err := r.Store.Put(Erasure{Subject: one, Until: until}); err != nil {
			return err
		}
	}

	latest, err := member.Latest(r.Roster.Store, key)
	if err != nil {
		return err
	}

	r.Audit("member_erased", latest.Key, audit.Fields{})
	if latest.Role == member.Owner {
		return nil
	}

	// Retiring the key keeps an old export's lists from bringing it back. Where anyone may enter, so may it.
	return r.Roster.Depart(member.Departure{From: latest.Key, Retire: !settings.Open.Get(r.Settings)})
}

// until returns the time up to which a key's events go.
func (r Rules) until(key string) (int64, error) {
	account, err := r.Imports.Account(key)
	if account != nil { // a later import would sign for it anew
		return math.MaxInt64, err
	}
	if err != nil {
		return 0, err
	}

	until := r.Now.Unix()
	if r.Event != nil {
		until = max(until, r.Event.Time())
	}

	earlier, err := r.Store.Get(key)
	if err != nil {
		return 0, err
	}
	if earlier != nil {
		until = max(until, earlier.Until)
	}

	newest, err := r.newest(key)
	for _, hit := range newest { // its clock may have been ahead
		until = max(until, hit.Time)
	}
	return until, err
}

// newest returns a key's newest event, if it has any.
func (r Rules) newest(key string) ([]history.Hit, error) {
	return r.Events.Find(history.Query{Filter: protocol.Filter{Authors: []string{key}}, Max: 1})
}

// HasData reports whether the community holds an event or a file of a key's.
func (r Rules) HasData(key string) (bool, error) {
	written, err := r.newest(key)
	if err != nil {
		return false, err
	}

	uploads, err := r.Store.Uploads(key, math.MaxInt64)
	return len(written)+len(uploads) > 0, err
}

// Vanish carries out NIP-62's kind 62, once it is known to name this relay.
func (r Rules) Vanish() error {
	s, err := r.Roster.Store.Get(r.Actor)
	if err != nil {
		return err
	}
	if s.Successor != "" { // whoever has found the old key must not erase its owner's past
		return protocol.Restricted("this key was replaced: ask with the one that took its place")
	}

	hasData, err := r.HasData(r.Actor)
	if err != nil {
		return err
	}
	known, err := r.Roster.Store.Known(r.Actor)
	if err != nil {
		return err
	}
	earlier, err := r.Store.Get(r.Actor)
	if err != nil {
		return err
	}

	// A stranger's request, or a repeated one, costs no write.
	repeated := earlier != nil && s.Role == member.None
	if !hasData && (!known || repeated) {
		r.Reply = "info: this relay holds nothing of yours"
		return nil
	}

	r.Reply = "info: your data is being erased"
	return r.ErasePerson(r.Actor)
}

// EraseEvent has one event erased, wherever it is, and returns it.
func (r Rules) EraseEvent(id string) (*history.Entry, error) {
	target, err := r.Events.Get(id)
	if err != nil {
		return nil, err
	}

	switch {
	case target == nil:
		return nil, protocol.Refuse(http.StatusNotFound, "this community has no message %s", id)
	case target.Kind == protocol.KindRepository:
		return nil, protocol.Refuse(http.StatusBadRequest, "that announces a repository: delete the repository")
	case target.PubKey == r.RelayKey && protocol.HasSlot(target.Kind):
		return nil, protocol.Refuse(http.StatusBadRequest, "the relay's lists cannot be deleted")
	}

	r.Audit("message_deleted", target.Channel, audit.Fields{
		Target: message.Author(target.Event, r.RelayKey), Related: id,
	})
	return target, r.Store.Put(Erasure{Subject: id, OfEvent: true})
}

// DropUpload deletes a file that a key has uploaded, whoever shows it, unless another key has
// uploaded it too or it is the community's icon.
func (r Rules) DropUpload(sha256, key string) error {
	shared, err := r.Store.Disown(sha256, key)
	if err != nil {
		return err
	}
	if shared || media.Names(r.Community.Icon, sha256) {
		return nil
	}
	return media.Discard(r.Files, sha256)
}

// KeepClosed has a community that has gone back in time erase again what it had erased later.
func (r Rules) KeepClosed(later Set) error {
	for _, subject := range slices.Sorted(maps.Keys(later)) {
		known, err := r.Store.Get(subject)
		if err != nil {
			return err
		}
		if known != nil && known.Until >= later[subject].Until {
			continue
		}

		if err := r.Store.Put(later[subject]); err != nil {
			return err
		}
	}

	return nil
}
