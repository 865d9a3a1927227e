package channel

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Lists are the discovery events in which another relay describes one channel.
type Lists struct {
	Metadata, Members *protocol.Event
	Admins            *protocol.Event // may be nil
}

// Import makes a channel what another relay's lists say. With again, it came from that
// relay before, and follows it in all but being opened or undeleted. It reports whether
// it changed anything.
func (r Rules) Import(lists Lists, again bool) (bool, error) {
	c, err := r.readMetadata(lists.Metadata)
	if err != nil {
		return false, err
	}

	members := lists.members(c)
	old, err := r.Store.Get(c.ID)
	switch {
	case err != nil:
		return false, err
	case old == nil:
		if err := r.claimParty(c, members); err != nil {
			return false, err
		}
		if err := r.makeWayFor(c); err != nil {
			return false, err
		}
	case old.Deleted:
		return false, protocol.Invalid("channel %s was deleted here", c.ID)
	case !again:
		return false, r.checkSameReaders(old, c, members)
	default:
		c.Private, c.Type, c.Party, c.CreatedAt = c.Private || old.Private, old.Type, old.Party, old.CreatedAt
	}

	if err := r.Store.Put(c); err != nil {
		return false, err
	}
	if err := r.importMembers(c, members); err != nil {
		return false, err
	}
	return true, r.Describe(c)
}

// readMetadata takes a channel for private unless it is said to be public.
func (r Rules) readMetadata(e *protocol.Event) (*Channel, error) {
	c := &Channel{
		ID: protocol.ChannelID(e.Tag("d")), Type: cmp.Or(Type(e.Tag("t")), Stream),
		CreatedBy: e.PubKey, CreatedAt: e.Time(),
	}

	c.CreatedAt = min(c.CreatedAt, r.Now.Unix())
	c.Private = c.Type == DM || len(e.Named("private")) > 0 || len(e.Named("public")) == 0
	switch {
	case c.ID == "":
		return nil, protocol.Invalid("a channel's id must be a UUID")
	case !slices.Contains([]Type{Stream, Forum, Workflow, DM}, c.Type):
		return nil, protocol.Invalid("unknown channel type %.40q", c.Type)
	}

	for _, name := range []string{"name", "about", "topic", "purpose", "archived", "ttl"} {
		if value, found := e.Lookup(name); found || name == "name" {
			if err := r.set(c, name, value); err != nil {
				return nil, err
			}
		}
	}

	if deadline, err := time.Parse(time.RFC3339, e.Tag("ttl_deadline")); err == nil {
		c.Deadline = deadline.Unix()
	}
	return c, nil
}

// members reads the members. Buzz has their roles in both lists, and NIP-29 only in that of admins.
func (l Lists) members(c *Channel) (members []Member) {
	elevated, seen := map[string]Role{}, map[string]bool{}
	if l.Admins != nil {
		for tag := range l.Admins.Tags.FindAll("p") {
			elevated[tag[1]] = roleAt(tag, 2)
		}
	}

	for tag := range l.Members.Tags.FindAll("p") {
		m := Member{Key: tag[1], Role: cmp.Or(roleAt(tag, 3), elevated[tag[1]], Plain)}
		if c.Type == DM {
			m.Role = Plain
		}
		if protocol.IsID(m.Key) && !seen[m.Key] {
			members, seen[m.Key] = append(members, m), true
		}
	}
	return members
}

func roleAt(tag protocol.Tag, i int) Role {
	if i < len(tag) && Role(tag[i]).Valid() {
		return Role(tag[i])
	}
	return None
}

// checkSameReaders lets history into a channel of this relay's own only if the same keys
// read it here and there. Anyone may create a channel with another's id.
func (r Rules) checkSameReaders(ours, theirs *Channel, members []Member) error {
	if !ours.Private && !theirs.Private {
		return nil
	}
	present, err := r.Store.Members(ours.ID)
	if err != nil {
		return err
	}
	if ours.Private != theirs.Private || Party(Keys(present)) != Party(Keys(members)) {
		return protocol.Invalid("channel %s exists here already, with other readers", ours.ID)
	}
	return nil
}

// claimParty makes a DM the one that its participants open, unless they have one, or its
// name shows that they are not the party that it began with.
func (r Rules) claimParty(c *Channel, members []Member) error {
	party := Keys(members)
	if c.Type != DM || len(party) < 2 || c.Name != dmName(len(party)) {
		return nil
	}

	taken, err := r.Store.ByParty(Party(party))
	if err != nil {
		return err
	}
	if taken == nil {
		c.Party = Party(party)
		r.listDM(c, party)
	}
	return nil
}

// setupKinds is what a channel holds before anyone has used it.
var setupKinds = []int{
	protocol.KindCreateChannel, protocol.KindPutUser, protocol.KindJoinChannel, protocol.KindSystemMessage,
	protocol.KindChannelMetadata, protocol.KindChannelAdmins, protocol.KindChannelMembers,
}

// makeWayFor deletes the "general" of a first run, while it is unused, when a team brings
// its own. Buzz Desktop finds that channel by name.
func (r Rules) makeWayFor(c *Channel) error {
	if c.Name != GeneralName || c.Private {
		return nil
	}
	all, err := r.Store.All()
	i := slices.IndexFunc(all, func(ours *Channel) bool { return ours.Name == c.Name && ours.CreatedBy == r.HostKey })
	if i < 0 {
		return err
	}

	events, err := r.Events.Count(history.Query{Filter: protocol.Tagged("h", all[i].ID)})
	if err != nil {
		return err
	}

	idle, err := r.Events.Count(history.Query{Filter: protocol.Tagged("h", all[i].ID, setupKinds...)})
	if err != nil {
		return err
	}
	if idle < events {
		return nil
	}
	return r.drop(all[i])
}

// importMembers makes those changes to a channel's members that the other relay has made since its
// last list. Whoever was removed or added only here stays so.
func (r Rules) importMembers(c *Channel, members []Member) error {
	roles := map[string]string{}
	for _, m := range members {
		roles[m.Key] = string(m.Role)
	}
	earlier, err := r.Standings.SwapImported(c.ID, roles)
	if err != nil {
		return err
	}

	all, err := r.Store.Members(c.ID)
	if err != nil {
		return err
	}
	present := map[string]Member{}
	for _, m := range all {
		present[m.Key] = m
	}

	listed := map[string]bool{}
	for _, m := range members {
		key, err := r.keyHere(c, m.Key)
		if err != nil {
			return err
		}
		listed[key] = true

		removedHere := earlier[m.Key] != "" && present[key].Role == None
		if removedHere || earlier[m.Key] == roles[m.Key] {
			continue
		}
		if err := r.Store.PutMember(c.ID, Member{Key: key, Role: m.Role, Hidden: present[key].Hidden}); err != nil {
			return err
		}
	}

	if len(earlier) == 0 { // With no record of the last list, any of them may have come by it.
		return r.removeUnlisted(c, maps.Keys(present), listed)
	}
	return r.removeUnlisted(c, maps.Keys(earlier), listed)
}

func (r Rules) removeUnlisted(c *Channel, keys iter.Seq[string], listed map[string]bool) error {
	for theirs := range keys {
		key, err := r.keyHere(c, theirs)
		if err != nil {
			return err
		}
		if listed[key] {
			continue
		}
		if err := r.Store.RemoveMember(c.ID, key); err != nil {
			return err
		}
	}
	return nil
}

// keyHere returns the key that now has the place of one in another relay's list.
func (r Rules) keyHere(c *Channel, key string) (string, error) {
	if c.Type == DM {
		return key, nil
	}
	latest, err := member.Latest(r.Standings, key)
	return latest.Key, err
}

// ImportHidden puts away the DMs in another relay's kind 30622.
func (r Rules) ImportHidden(list *protocol.Event) error {
	key, hidden := list.Tag("d"), list.Values("h")
	joined, err := r.Store.Joined(key)
	if err != nil {
		return err
	}

	for _, c := range joined {
		if c.Type != DM || !slices.Contains(hidden, c.ID) {
			continue
		}
		if err := r.setHidden(c, key, true); err != nil {
			return err
		}
	}
	return nil
}
