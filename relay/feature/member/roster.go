package member

import (
	"strconv"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// Roster changes who is a member, and as what. Its methods hold the rules that
// bind everyone, the operator included; the commands add who may ask.
type Roster struct {
	*act.Act
	Store Store
}

var errHostKey = protocol.Invalid("the host key stands for this relay's operator, and keeps its rights")

func notFound(key string) error { return protocol.Invalid("member not found: %s", key) }

// givable reports whether a role can be given as it is. The owner's takes SetOwner.
func (r Role) givable() bool { return r == Guest || r == Member || r == Admin }

// Add puts a key on the roster as a guest, a member or an admin, and reports whether it
// was new. A key that is there keeps its role.
func (r Roster) Add(key string, role Role) (bool, error) {
	if !role.givable() {
		return false, protocol.Invalid("invalid role: %s", role)
	}
	return r.enrol(key, role, r.Actor, "")
}

// Welcome is Add for a key that has claimed an invite. A guest who left comes back as one.
func (r Roster) Welcome(key, invite string, asGuest bool) (bool, error) {
	s, err := r.Store.Get(key)
	if err != nil {
		return false, err
	}

	role := Member
	if asGuest || s.Guest {
		role = Guest
	}
	return r.enrol(key, role, "invite", invite)
}

func (r Roster) enrol(key string, role Role, by, invite string) (bool, error) {
	s, err := r.Store.Get(key)
	if err != nil {
		return false, err
	}
	if s.Role != None {
		return false, nil
	}

	s.give(role)
	s.AddedBy, s.Invite, s.JoinedAt = by, invite, r.Now.Unix()
	s.Retired, s.Successor = false, ""
	if err := r.put(s); err != nil {
		return false, err
	}

	r.Audit("member_added", key, audit.Fields{To: string(role)})
	r.announce(protocol.KindMemberAdded, key)
	return true, r.publishAddition()
}

// publishAddition is Publish, but leaves a long list to be signed after the write.
func (r Roster) publishAddition() error {
	beyond, err := r.Store.RosterPage(history.ShortList, 1)
	if err != nil {
		return err
	}
	if len(beyond) == 0 {
		return r.Publish()
	}

	r.Outdate(history.List{Kind: protocol.KindRoster})
	return nil
}

// Remove takes a key off the roster, and with it its agents.
func (r Roster) Remove(key string) error {
	s, err := r.Store.Get(key)
	if err != nil {
		return err
	}
	if s.Role == None {
		return notFound(key)
	}
	return r.Depart(Departure{From: key})
}

// SetRole makes a key on the roster a guest, a member or an admin. It stays in its channels.
func (r Roster) SetRole(key string, role Role) error {
	s, err := r.Store.Get(key)
	switch {
	case err != nil:
		return err
	case role == Owner:
		return protocol.Invalid("cannot set role to owner")
	case !role.givable():
		return protocol.Invalid("invalid role: %s", role)
	case s.Role == Owner:
		return protocol.Invalid("cannot change the relay owner's role")
	case s.Role == None:
		return notFound(key)
	case key == r.HostKey:
		return errHostKey
	case s.GivenRole() == role:
		return nil
	}

	r.Audit("role_changed", key, audit.Fields{From: string(s.GivenRole()), To: string(role)})
	s.give(role)
	if err := r.put(s); err != nil {
		return err
	}
	return r.Publish()
}

// SetOwner makes a key the community's one owner, and the one before an admin.
func (r Roster) SetOwner(key string) error {
	if _, err := r.Add(key, Member); err != nil {
		return err
	}
	roster, err := r.Store.Roster()
	if err != nil {
		return err
	}

	for _, s := range roster {
		switch {
		case s.Key == key && s.Role == Owner:
			return nil
		case s.Key == key:
			s.give(Owner)
			s.Ban, s.Timeout, s.Owner = Restriction{}, Restriction{}, ""
		case s.Role == Owner:
			s.Role = Admin
		default:
			continue
		}
		if err := r.put(s); err != nil {
			return err
		}
	}
	r.Audit("owner_named", key, audit.Fields{})
	return r.Publish()
}

// SetScopes narrows what a key may do; nil restores everything.
func (r Roster) SetScopes(key string, scopes auth.Scopes) error {
	scopes, err := scopes.Tidy()
	if err != nil {
		return err
	}
	r.Audit("scopes_changed", key, audit.Fields{Scopes: scopes.Strings()})
	return r.Amend(key, func(s *Standing) { s.Scopes = scopes })
}

// SetAllowlisted puts a key on the allowlist, or takes it off.
func (r Roster) SetAllowlisted(key string, listed bool) error {
	r.Audit("allowlist_changed", key, audit.Fields{To: strconv.FormatBool(listed)})
	return r.Amend(key, func(s *Standing) { s.Allowlisted = listed })
}

// SetPaused stops a key and its agents from writing, or lets them again.
func (r Roster) SetPaused(key string, paused bool) error {
	r.Audit(map[bool]string{true: "key_paused", false: "key_resumed"}[paused], key, audit.Fields{})
	return r.Amend(key, func(s *Standing) { s.Paused = paused })
}

// RecordOwner notes whose agent the actor is, unless that is known or the actor is
// the community's owner, who answers to nobody.
func (r Roster) RecordOwner(owner string) error {
	s, err := r.Store.Get(r.Actor)
	if err != nil {
		return err
	}
	if s.Owner != "" || s.Role == Owner || r.Actor == r.HostKey {
		return nil
	}
	s.Owner = owner
	if err := r.put(s); err != nil {
		return err
	}

	role, err := RoleOf(r.Store, s)
	if err != nil {
		return err
	}
	if role == s.GivenRole() {
		return nil
	}
	return r.Publish()
}

// Amend changes a key's standing in anything but its role, for any key but the
// host key. The change takes hold at once; the caller audits it.
func (r Roster) Amend(key string, change func(*Standing)) error {
	if key == r.HostKey {
		return errHostKey
	}
	s, err := r.Store.Get(key)
	if err != nil {
		return err
	}
	change(&s)
	return r.put(s)
}

func (r Roster) put(s Standing) error {
	r.KeyChanged(s.Key)
	return r.Store.Put(s)
}

func (r Roster) announce(kind int, key string) {
	r.Emit(act.Draft{Draft: protocol.Draft{Kind: kind, Tags: protocol.Tags{{"-"}, {"p", key}}}})
}

// Publish has the relay sign the roster as NIP-43's list.
func (r Roster) Publish() error {
	roster, err := r.Store.Roster()
	if err != nil {
		return err
	}

	list, err := List(r.Store, roster)
	r.Emit(act.Draft{Draft: list})
	return err
}

// List returns NIP-43's list of those of some keys that are on the roster.
func List(store Store, standings []Standing) (protocol.Draft, error) {
	tags := protocol.Tags{{"-"}}
	for _, s := range standings {
		role, err := RoleOf(store, s)
		if err != nil {
			return protocol.Draft{}, err
		}
		if role != None {
			tags = append(tags, protocol.Tag{"member", s.Key, string(role)})
		}
	}
	return protocol.Draft{Kind: protocol.KindRoster, Tags: tags}, nil
}
