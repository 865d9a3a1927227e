package channel

import (
	"slices"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// Permissions say who may use a channel.
type Permissions struct {
	Private  bool
	Archived bool
	Roles    map[string]Role
}

// AllPermissions returns those of each channel by id, a deleted one's as it was at the end.
func AllPermissions(store Store) (map[string]Permissions, error) {
	all, err := store.AllEver()
	if err != nil {
		return nil, err
	}

	byID := map[string]Permissions{}
	for _, c := range all {
		members, err := store.Members(c.ID)
		if err != nil {
			return nil, err
		}

		roles := map[string]Role{}
		for _, m := range members {
			roles[m.Key] = m.Role
		}
		byID[c.ID] = Permissions{Private: c.Private, Archived: c.Archived, Roles: roles}
	}
	return byID, nil
}

// KeepClosed is for channels that have gone back in time: none is left more open than it
// was later. One that was deleted since is back, for those who could use it last.
func (r Rules) KeepClosed(later map[string]Permissions) error {
	all, err := r.Store.All()
	if err != nil {
		return err
	}

	for _, c := range all {
		permissions, known := later[c.ID]
		if !known {
			continue
		}
		if err := r.narrowRoles(c, permissions.Roles); err != nil {
			return err
		}
		if err := r.keepPrivateAndArchived(c, permissions); err != nil {
			return err
		}
	}

	// An invite may be back that was deleted.
	return history.DeleteAll(r.Events, protocol.Filter{Kinds: []int{protocol.KindChannelInvite}})
}

func (r Rules) keepPrivateAndArchived(c *Channel, later Permissions) error {
	var edits protocol.Tags
	if later.Private && !c.Private {
		edits = append(edits, protocol.Tag{"visibility", "private"})
	}
	if later.Archived && !c.Archived {
		edits = append(edits, protocol.Tag{"archived", "true"})
	}

	if len(edits) == 0 {
		return nil
	}
	return r.Amend(c, edits)
}

// ranks orders the roles by what they allow.
var ranks = []Role{None, Guest, Bot, Plain, Admin, Owner}

func (r Rules) narrowRoles(c *Channel, later map[string]Role) error {
	members, err := r.Store.Members(c.ID)
	if err != nil {
		return err
	}

	narrowed := false
	for _, m := range members {
		role := later[m.Key]
		if slices.Index(ranks, role) >= slices.Index(ranks, m.Role) {
			continue
		}

		narrowed = true
		if role == None {
			err = r.removeMember(c, m.Key)
		} else {
			err = r.PutMember(c, m.Key, role)
		}
		if err != nil {
			return err
		}
	}

	if !narrowed {
		return nil
	}
	return r.Describe(c)
}
