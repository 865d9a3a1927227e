package control

import (
	"slices"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
)

var inviteRoutes = []route{
	uses(api.ListInvites, doctorOf, listInvites),
	writes(api.CreateInvite, createInvite),
	writes(api.RevokeInvite, revokeInvite),
	reads(api.ListJoinRequests, listJoinRequests),
	writes(api.AdmitNewcomer, admitNewcomer),
	writes(api.AdmitRejoin, admitRejoin),
	writes(api.DeclineNewcomer, declineNewcomer),
	writes(api.CreateChatLink, createChatLink),
	writes(api.CreateRejoinLink, createRejoinLink),
}

func listInvites(c *call, d *doctor.Doctor, _ api.None) ([]api.Invite, error) {
	return read(c, func(tx store.Tx) ([]api.Invite, error) {
		invites, err := tx.Invites.All()
		if err != nil {
			return nil, err
		}

		return collect(invites, func(i invite.Invite) (api.Invite, error) {
			channels, err := channelsOf(tx, i)
			if err != nil {
				return api.Invite{}, err
			}

			joined, gone, err := joinedBy(tx, i)
			return api.Invite{
				ID: i.ID, Label: i.Label, CreatedBy: i.CreatedBy, CreatedAt: i.CreatedAt, ExpiresAt: i.ExpiresAt,
				MaxUses: i.MaxUses, Uses: i.Uses, UsesRemaining: i.Remaining(), State: i.State(c.now),
				Address: i.Address, DeadAddress: d.DeadAddress(i), Agent: i.ForAgents(), Joined: joined,
				NeedsApproval: i.NeedsApproval, Gone: gone, Guest: i.Grant.Guest, Channels: channels,
			}, err
		})
	})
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

// joinedBy returns those who came by an invite, each under their latest key.
func joinedBy(tx store.Tx, i invite.Invite) (members, gone []api.Person, _ error) {
	members, gone = []api.Person{}, []api.Person{}

	for _, key := range i.Joined {
		s, err := member.Latest(tx.Members, key)
		if err != nil {
			return nil, nil, err
		}

		p, err := person(tx, s.Key)
		if err != nil {
			return nil, nil, err
		}

		if s.Role == member.None {
			gone = append(gone, p)
		} else {
			members = append(members, p)
		}
	}

	return members, gone, nil
}

func createInvite(c *call, tx *ingest.Tx, in api.NewInvite) (invite.Minted, error) {
	if in.Agent != nil {
		grant, err := agentGrant(tx.Tx, *in.Agent)
		if err != nil {
			return invite.Minted{}, err
		}
		in.Terms.Agent = grant
	}

	return tx.InviteRules().Mint(in.Terms, c.address().HTTP())
}

func revokeInvite(_ *call, tx *ingest.Tx, in api.ByID) (api.None, error) {
	_, err := tx.InviteRules().Revoke(in.ID)
	return nil, err
}

func createChatLink(c *call, tx *ingest.Tx, _ api.None) (invite.TicketLink, error) {
	// A browser keeps its key per address, and loopback is the one that never changes.
	address, all := c.address(), c.directory.Addresses(c.community.ID)
	if i := slices.IndexFunc(all, community.Address.IsLoopback); i >= 0 {
		address = all[i]
	}

	return tx.TicketRules().AdminLink(address.HTTP())
}

func createRejoinLink(c *call, tx *ingest.Tx, in api.ByKey) (invite.TicketLink, error) {
	return tx.TicketRules().RejoinLink(in.Key, c.address().HTTP())
}
