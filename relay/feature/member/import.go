package member

import (
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/protocol"
)

// Import enrols the members in another relay's kind 13534, as added by that relay's key.
// Those who came by an earlier list follow what has changed there since, also out of the
// community, but none who was removed here comes back by having stayed there. Whoever was
// here before keeps their role, and the other relay's owner becomes an admin.
func (r Roster) Import(list *protocol.Event) error {
	keys, roles := readRoster(list)
	earlier, err := r.Store.SwapImported(list.PubKey, roles)
	if err != nil {
		return err
	}

	listed := map[string]bool{}
	for _, key := range keys {
		s, err := Latest(r.Store, key)
		if err != nil {
			return err
		}
		listed[s.Key] = true

		removedHere := earlier[key] != "" && s.Role == None
		if removedHere || earlier[key] == roles[key] {
			continue
		}
		if err := r.importMember(s.Key, Role(roles[key]), list.PubKey); err != nil {
			return err
		}
	}

	if err := r.removeUnlisted(list.PubKey, listed); err != nil {
		return err
	}
	return r.Publish()
}

// readRoster returns a list's keys in its order, and the role that each gets here.
func readRoster(list *protocol.Event) (keys []string, roles map[string]string) {
	roles = map[string]string{}
	for tag := range list.Tags.FindAll("member") {
		role := Member
		switch {
		case len(tag) < 3:
		case Role(tag[2]).Manages():
			role = Admin
		case Role(tag[2]) == Guest:
			role = Guest
		}
		if protocol.IsID(tag[1]) {
			keys, roles[tag[1]] = append(keys, tag[1]), string(role)
		}
	}
	return keys, roles
}

func (r Roster) removeUnlisted(source string, listed map[string]bool) error {
	roster, err := r.Store.Roster()
	if err != nil {
		return err
	}

	for _, s := range roster {
		if !s.follows(source) || listed[s.Key] {
			continue
		}

		now, err := r.Store.Get(s.Key)
		if err != nil {
			return err
		}
		if now.Role == None { // it went with its owner
			continue
		}
		if err := r.Remove(s.Key); err != nil {
			return err
		}
	}
	return nil
}

func (s Standing) follows(source string) bool { return s.AddedBy == source && s.Role != Owner }

func (r Roster) importMember(key string, role Role, source string) error {
	s, err := r.Store.Get(key)
	switch {
	case err != nil:
		return err
	case s.Retired || s.GivenRole() == role:
		return nil
	case s.Role == None:
		s.AddedBy, s.JoinedAt = source, r.Now.Unix()
		r.Audit("member_added", key, audit.Fields{To: string(role)})
	case s.follows(source):
		r.Audit("role_changed", key, audit.Fields{From: string(s.GivenRole()), To: string(role)})
	default:
		return nil
	}
	s.give(role)
	return r.put(s)
}
