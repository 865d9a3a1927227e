package member

import (
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/protocol"
)

// Import enrols the members in another relay's kind 13534, as added by that relay's key.
// Those who came by an earlier list follow this one, also out of the community. Whoever
// was here before keeps their role, and the other relay's owner becomes an admin.
func (r Roster) Import(list *protocol.Event) error {
	listed := map[string]bool{}
	for tag := range list.Tags.FindAll("member") {
		role := Member
		if len(tag) > 2 && Role(tag[2]).Manages() {
			role = Admin
		}
		if listed[tag[1]] = true; protocol.IsID(tag[1]) {
			if err := r.importMember(tag[1], role, list.PubKey); err != nil {
				return err
			}
		}
	}

	roster, err := r.Store.Roster()
	if err != nil {
		return err
	}
	for _, s := range roster {
		if !s.follows(list.PubKey) || listed[s.Key] {
			continue
		}
		if now, err := r.Store.Get(s.Key); err != nil {
			return err
		} else if now.Role == None { // it went with its owner
			continue
		}
		if err := r.Remove(s.Key); err != nil {
			return err
		}
	}
	return r.Publish()
}

func (s Standing) follows(source string) bool { return s.AddedBy == source && s.Role != Owner }

func (r Roster) importMember(key string, role Role, source string) error {
	s, err := r.Store.Get(key)
	switch {
	case err != nil:
		return err
	case s.Retired || s.Role == role:
		return nil
	case s.Role == None:
		s.AddedBy, s.JoinedAt = source, r.Now.Unix()
		r.Audit("member_added", key, audit.Fields{To: string(role)})
	case s.follows(source):
		r.Audit("role_changed", key, audit.Fields{From: string(s.Role), To: string(role)})
	default:
		return nil
	}
	s.Role = role
	return r.put(s)
}
