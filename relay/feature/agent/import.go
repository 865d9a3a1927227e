package agent

import (
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// ImportOwner records the owner that an imported profile names, as both of them signed it.
func (r Rules) ImportOwner() error {
	shown, _ := attestation(r.Event.Event, r.Actor, "profile") // most profiles are people's, and have none
	if shown == nil || !shown.ValidAt(time.Unix(r.Event.Time(), 0)) {
		return nil
	}
	return member.Roster{Act: r.Act, Store: r.Standings}.RecordOwner(shown.Owner)
}

// ImportArchives adds the keys in another relay's kind 13535 to this one's.
func (r Rules) ImportArchives(theirs *protocol.Event) error {
	return r.addArchived(theirs.Values("p")...)
}

// ArchiveReplaced archives a key on the relay's own initiative, and names the key that has its place.
func (r Rules) ArchiveReplaced(key, successor string) error {
	tags := protocol.Tags{{"-"}, {"p", key}, {"consent", "relay"}, {"replaced-by", successor}}
	r.Emit(act.Draft{Draft: protocol.Draft{Kind: protocol.KindIdentityArchived, Tags: tags}})
	return r.addArchived(key)
}

func (r Rules) addArchived(keys ...string) error {
	ours, err := r.archived()
	if err != nil {
		return err
	}

	keys = append(keys, ours...)
	slices.Sort(keys)
	r.publishArchived(slices.Compact(keys))
	return nil
}
