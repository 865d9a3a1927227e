package control

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
)

var memberRoutes = []Route{
	reads(api.ListMembers, listMembers),
	reads(api.PageMembers, pageMembers),
	reads(api.FindPerson, findPerson),
	writes(api.AddMember, addMember),
	writes(api.SetRole, setRole),
	writes(api.SetPaused, setPaused),
	reads(api.ListDependents, listDependents),
	writes(api.RemoveMember, removeMember),
	reads(api.ListAllowed, listAllowed),
	writes(api.Allow, allow),
	writes(api.Disallow, disallow),
}

func listMembers(c *call, tx store.Tx, _ api.None) ([]api.Member, error) {
	roster, err := tx.Members.Roster()
	if err != nil {
		return nil, err
	}

	return collect(roster, func(s member.Standing) (api.Member, error) { return describeMember(c, tx, s) })
}

func pageMembers(c *call, tx store.Tx, in api.PageQuery) (api.MemberPage, error) {
	q, err := readPageQuery(tx, in)
	if err != nil {
		return api.MemberPage{}, err
	}

	found, counts, err := findMembers(tx, q)
	if err != nil {
		return api.MemberPage{}, err
	}

	rows, err := collect(found, func(s member.Standing) (api.Member, error) { return describeMember(c, tx, s) })
	return api.MemberPage{PageCounts: counts, Rows: rows}, err
}

func findMembers(tx store.Tx, q pageQuery) ([]member.Standing, api.PageCounts, error) {
	if q.search == "" {
		totals, err := tx.Members.Totals()
		if err != nil {
			return nil, api.PageCounts{}, err
		}

		page, err := tx.Members.RosterPage(q.skip, q.limit)
		return page, api.PageCounts{Total: totals.Members, Found: totals.Members}, err
	}

	roster, err := tx.Members.Roster()
	if err != nil {
		return nil, api.PageCounts{}, err
	}

	return searchPage(q, roster, func(s member.Standing) (bool, error) {
		role, err := member.RoleOf(tx.Members, s)
		return strings.HasPrefix(string(role), q.search) || q.findsPerson(s.Key), err
	})
}

func describeMember(c *call, tx store.Tx, s member.Standing) (api.Member, error) {
	state, err := c.membership(tx).State(s.Key)
	if err != nil {
		return api.Member{}, err
	}

	role, err := member.RoleOf(tx.Members, s)
	if err != nil {
		return api.Member{}, err
	}

	p, err := person(tx, s.Key)
	return api.Member{
		Person: p, State: state, Role: string(role), AddedBy: s.AddedBy, CreatedAt: s.JoinedAt,
		Host: s.Key == c.hostKey, Paused: s.Paused, Scopes: scopeNames(s.Scopes),
	}, err
}

func addMember(c *call, tx *ingest.Tx, in api.NewMember) (api.Member, error) {
	key, err := protocol.ParseKey(in.Key)
	if err != nil {
		return api.Member{}, invalid(err)
	}

	return giveRole(c, tx, key, cmp.Or(in.Role, string(member.Member)), true)
}

func setRole(c *call, tx *ingest.Tx, in api.RoleChange) (api.Member, error) {
	return giveRole(c, tx, in.Key, in.Role, false)
}

// giveRole gives a role to a key that is a member or, if it is a newcomer, is not.
func giveRole(c *call, tx *ingest.Tx, key, name string, newcomer bool) (api.Member, error) {
	role := member.ParseRole(name)
	if role == member.None {
		return api.Member{}, refuse(http.StatusBadRequest, "a role is owner, admin, member or guest, not %q", name)
	}

	before, err := tx.Members.Get(key)
	if err != nil {
		return api.Member{}, err
	}

	switch {
	case newcomer && before.Role != member.None:
		err = refuse(http.StatusConflict, "%s is already a member, with the role %s",
			protocol.Npub(key), before.GivenRole())
	case !newcomer && before.Role == member.None:
		err = refuse(http.StatusNotFound, "%s is not a member", protocol.Npub(key))
	case role == member.Owner:
		err = setOwner(c, tx, key)
	case newcomer:
		_, err = tx.Roster().Add(key, role)
	default:
		err = tx.Roster().SetRole(key, role)
	}
	if err != nil {
		return api.Member{}, err
	}

	after, err := tx.Members.Get(key)
	if err != nil {
		return api.Member{}, err
	}

	return describeMember(c, tx.Tx, after)
}

func setPaused(_ *call, tx *ingest.Tx, in api.PauseChange) (api.Person, error) {
	if err := tx.Roster().SetPaused(in.Key, in.Paused); err != nil {
		return api.Person{}, err
	}

	return person(tx.Tx, in.Key)
}

func listDependents(c *call, tx store.Tx, in api.ByKey) (api.Dependents, error) {
	d, err := ingest.DependentsOf(tx, in.Key)
	if err != nil {
		return api.Dependents{}, err
	}

	hook := func(w workflow.Workflow) api.Named { return api.Named{ID: w.ID, Name: w.Name} }
	owned := func(ch *channel.Channel) api.Named { return api.Named{ID: ch.ID, Name: ch.Name} }

	agents, err := describeAgents(c, tx, d.Agents)
	return api.Dependents{Agents: agents, Hooks: listOf(d.Workflows, hook), Channels: listOf(d.Channels, owned)}, err
}

func removeMember(c *call, tx *ingest.Tx, in api.Removal) (api.None, error) {
	if in.Heir != nil {
		heir, err := findKey(c, tx.Tx, *in.Heir)
		if err != nil {
			return nil, err
		}
		if err := tx.HandOver(in.Key, heir); err != nil {
			return nil, err
		}
	}

	return nil, tx.Roster().Remove(in.Key)
}

func listAllowed(_ *call, tx store.Tx, _ api.None) ([]api.Person, error) {
	all, err := tx.Members.Unusual()
	if err != nil {
		return nil, err
	}

	allowed := slices.DeleteFunc(all, func(s member.Standing) bool { return !s.Allowlisted })
	return collect(allowed, func(s member.Standing) (api.Person, error) { return person(tx, s.Key) })
}

func allow(c *call, tx *ingest.Tx, in api.NewAllowed) (api.Person, error) {
	key, err := findKey(c, tx.Tx, in.Key)
	if err != nil {
		return api.Person{}, err
	}
	if err := tx.Roster().SetAllowlisted(key, true); err != nil {
		return api.Person{}, err
	}

	return person(tx.Tx, key)
}

func disallow(_ *call, tx *ingest.Tx, in api.ByKey) (api.None, error) {
	return nil, tx.Roster().SetAllowlisted(in.Key, false)
}
