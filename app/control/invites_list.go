package control

import (
	"net/http"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
)

// inviteLister describes the invites of one snapshot.
type inviteLister struct {
	*call
	doctor *doctor.Doctor
	tx     store.Tx
}

func listInvites(c *call, d *doctor.Doctor, _ api.None) ([]api.Invite, error) {
	return read(c, func(tx store.Tx) ([]api.Invite, error) {
		invites, err := tx.Invites.All()
		if err != nil {
			return nil, err
		}

		return collect(invites, inviteLister{c, d, tx}.whole)
	})
}

func pageInvites(c *call, d *doctor.Doctor, in api.PageQuery) (api.InvitePage, error) {
	return read(c, func(tx store.Tx) (api.InvitePage, error) {
		q, err := readPageQuery(tx, in)
		if err != nil {
			return api.InvitePage{}, err
		}

		found, counts, err := findInvites(tx, q)
		if err != nil {
			return api.InvitePage{}, err
		}

		rows, err := collect(found, inviteLister{c, d, tx}.row)
		return api.InvitePage{PageCounts: counts, Rows: rows}, err
	})
}

func findInvites(tx store.Tx, q pageQuery) ([]invite.Invite, api.PageCounts, error) {
	if q.search == "" {
		total, err := tx.Invites.Count()
		if err != nil {
			return nil, api.PageCounts{}, err
		}

		page, err := tx.Invites.Page(q.skip, q.limit)
		return page, api.PageCounts{Total: total, Found: total}, err
	}

	invites, err := tx.Invites.All()
	if err != nil {
		return nil, api.PageCounts{}, err
	}

	return searchPage(q, invites, func(i invite.Invite) (bool, error) {
		if q.findsText(i.Label) {
			return true, nil
		}

		_, counts, err := findJoined(tx, q, i.ID)
		return counts.Found > 0, err
	})
}

func pageJoined(_ *call, tx store.Tx, in api.JoinedQuery) (api.JoinedPage, error) {
	q, err := readPageQuery(tx, in.PageQuery)
	if err != nil {
		return api.JoinedPage{}, err
	}

	i, err := tx.Invites.ByID(in.ID)
	if err != nil {
		return api.JoinedPage{}, err
	}
	if i == nil {
		return api.JoinedPage{}, refuse(http.StatusNotFound, "no invite has that id")
	}

	keys, counts, err := findJoined(tx, q, i.ID)
	if err != nil {
		return api.JoinedPage{}, err
	}

	rows, err := collect(keys, func(key string) (api.JoinedPerson, error) { return joinedPerson(tx, key) })
	return api.JoinedPage{PageCounts: counts, Rows: rows}, err
}

func findJoined(tx store.Tx, q pageQuery, id string) ([]string, api.PageCounts, error) {
	keys, err := tx.Invites.Joined(id)
	if err != nil {
		return nil, api.PageCounts{}, err
	}

	return searchPage(q, keys, func(key string) (bool, error) {
		if q.search == "" {
			return true, nil
		}

		s, err := member.Latest(tx.Members, key)
		return q.findsPerson(s.Key), err
	})
}

func joinedPerson(tx store.Tx, key string) (api.JoinedPerson, error) {
	s, err := member.Latest(tx.Members, key)
	if err != nil {
		return api.JoinedPerson{}, err
	}

	p, err := person(tx, s.Key)
	return api.JoinedPerson{Person: p, Gone: s.Role == member.None}, err
}

// describe returns an invite's facts, and the keys that joined by it.
func (l inviteLister) describe(i invite.Invite) (api.InviteFacts, []string, error) {
	channels, err := channelsOf(l.tx, i)
	if err != nil {
		return api.InviteFacts{}, nil, err
	}

	joined, err := l.tx.Invites.Joined(i.ID)
	return api.InviteFacts{
		ID: i.ID, Label: i.Label, CreatedBy: i.CreatedBy, CreatedAt: i.CreatedAt, ExpiresAt: i.ExpiresAt,
		MaxUses: i.MaxUses, Uses: i.Uses, UsesRemaining: i.Remaining(), State: i.State(l.now),
		Address: i.Address, DeadAddress: l.doctor.DeadAddress(i), Agent: i.ForAgents(),
		NeedsApproval: i.NeedsApproval, Guest: i.Grant.Guest, Channels: channels,
	}, joined, err
}

func (l inviteLister) row(i invite.Invite) (api.InviteRow, error) {
	facts, joined, err := l.describe(i)
	if len(joined) == 0 {
		return api.InviteRow{InviteFacts: facts}, err
	}

	first, err := joinedPerson(l.tx, joined[0])
	return api.InviteRow{InviteFacts: facts, People: len(joined), First: &first.Person}, err
}

func (l inviteLister) whole(i invite.Invite) (api.Invite, error) {
	facts, joined, err := l.describe(i)
	if err != nil {
		return api.Invite{}, err
	}

	out := api.Invite{InviteFacts: facts, Joined: []api.Person{}, Gone: []api.Person{}}
	for _, key := range joined {
		p, err := joinedPerson(l.tx, key)
		if err != nil {
			return api.Invite{}, err
		}

		if p.Gone {
			out.Gone = append(out.Gone, p.Person)
		} else {
			out.Joined = append(out.Joined, p.Person)
		}
	}
	return out, nil
}

// channelsOf returns an invite's channels, but for those that are deleted.
func channelsOf(tx store.Tx, i invite.Invite) ([]api.Named, error) {
	channels := []api.Named{}
	for _, id := range i.Grant.Channels {
		c, err := channel.Live(tx.Channels, id)
		if err != nil {
			return nil, err
		}
		if c != nil {
			channels = append(channels, api.Named{ID: c.ID, Name: c.Name})
		}
	}
	return channels, nil
}
