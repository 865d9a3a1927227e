package control

import (
	"slices"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
)

var inviteRoutes = []Route{
	uses(api.ListInvites, doctorOf, listInvites),
	uses(api.PageInvites, doctorOf, pageInvites),
	reads(api.PageJoined, pageJoined),
	writes(api.CreateInvite, createInvite),
	writes(api.RevokeInvite, revokeInvite),
	reads(api.ListJoinRequests, listJoinRequests),
	writes(api.AdmitNewcomer, admitNewcomer),
	writes(api.AdmitRejoin, admitRejoin),
	writes(api.DeclineNewcomer, declineNewcomer),
	writes(api.CreateChatLink, createChatLink),
	writes(api.CreateRejoinLink, createRejoinLink),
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

func listJoinRequests(c *call, tx store.Tx, _ api.None) ([]api.JoinRequest, error) {
	waiting, err := tx.Invites.Waiting(c.now.Unix())
	if err != nil {
		return nil, err
	}

	return collect(waiting, func(r invite.Request) (api.JoinRequest, error) { return joinRequest(tx, r) })
}

func admitNewcomer(_ *call, tx *ingest.Tx, in api.ByID) (api.JoinRequest, error) {
	request, err := tx.InviteRules().Admit(in.ID)
	if err != nil {
		return api.JoinRequest{}, err
	}

	return joinRequest(tx.Tx, request)
}

func admitRejoin(c *call, tx *ingest.Tx, in api.Rejoin) (api.JoinRequest, error) {
	former, err := findKey(c, tx.Tx, in.Member)
	if err != nil {
		return api.JoinRequest{}, err
	}

	request, err := tx.RejoinRules().Admit(in.ID, former)
	if err != nil {
		return api.JoinRequest{}, err
	}

	return joinRequest(tx.Tx, request)
}

func declineNewcomer(_ *call, tx *ingest.Tx, in api.ByID) (api.JoinRequest, error) {
	request, err := tx.InviteRules().Decline(in.ID)
	if err != nil {
		return api.JoinRequest{}, err
	}

	return joinRequest(tx.Tx, request)
}

func joinRequest(tx store.Tx, r invite.Request) (api.JoinRequest, error) {
	request := api.JoinRequest{
		ID: r.ID, Pubkey: r.Key, Npub: protocol.Npub(r.Key), Name: r.Name, AskedAt: r.AskedAt, Invite: r.Invite,
		Rejoin: r.Rejoins(),
	}

	by, err := tx.Invites.ByID(r.Invite)
	if by != nil {
		request.Label = by.Label
	}
	return request, err
}
