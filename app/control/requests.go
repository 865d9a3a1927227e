package control

import (
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
)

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
