package api

import "github.com/skep-relay/skep/relay/feature/invite"

var (
	// ListInvites lists the community's invites, newest first.
	ListInvites = declare[None, []Invite]("GET /invites")

	// CreateInvite mints an invite. Nothing else ever returns its code.
	CreateInvite = declare[NewInvite, invite.Minted]("POST /invites")

	// RevokeInvite ends an invite, given by its id or code.
	RevokeInvite = declare[ByID, None]("DELETE /invites/{id}")

	// CreateChatLink makes a link that admits the browser which opens it to the chat, as an admin.
	CreateChatLink = declare[None, invite.TicketLink]("POST /chat")

	// CreateRejoinLink makes a link that puts the browser which opens it in a member's place.
	CreateRejoinLink = declare[ByKey, invite.TicketLink]("POST /members/{key}/rejoin")

	// ListJoinRequests lists the newcomers who wait for approval, oldest first.
	ListJoinRequests = declare[None, []JoinRequest]("GET /join-requests")

	// AdmitNewcomer lets a waiting newcomer in. They join when their app next tries.
	AdmitNewcomer = declare[ByID, JoinRequest]("POST /join-requests/{id}/admit")

	// AdmitRejoin gives a member's place to the key that asked to rejoin, and retires the member's key.
	AdmitRejoin = declare[Rejoin, JoinRequest]("POST /join-requests/{id}/rejoin")

	// DeclineNewcomer turns a waiting newcomer away.
	DeclineNewcomer = declare[ByID, JoinRequest]("POST /join-requests/{id}/decline")
)

// InviteFacts is an invite, without its code or its people.
type InviteFacts struct {
	ID            string       `json:"id"`
	Label         string       `json:"label"`
	CreatedBy     string       `json:"created_by"`
	CreatedAt     int64        `json:"created_at"`
	ExpiresAt     int64        `json:"expires_at"`
	MaxUses       *int         `json:"max_uses"`
	Uses          int          `json:"uses"`
	UsesRemaining *int         `json:"uses_remaining"`
	State         invite.State `json:"state"`
	// Address is where its link leads. DeadAddress marks an open invite whose address
	// is not the community's now.
	Address     string `json:"address"`
	DeadAddress bool   `json:"dead_address"`
	// Agent is whether it admits agents, and not people.
	Agent bool `json:"agent"`
	// Guest is whether those who join by it are guests.
	Guest bool `json:"guest"`
	// Channels are those that they start in.
	Channels []Named `json:"channels"`
	// NeedsApproval is whether those who claim it wait until they are admitted.
	NeedsApproval bool `json:"needs_approval"`
}

// Invite is an invite, with all who joined by it.
type Invite struct {
	InviteFacts
	// Joined holds those who joined by it and are still members.
	Joined []Person `json:"joined"`
	// Gone holds those who joined by it and are members no more.
	Gone []Person `json:"gone"`
}

// ByID names a thing by its id.
type ByID struct {
	ID string `json:"-" path:"id"`
}

// NewInvite is an invite to make. It admits one key, unless max_uses is given.
type NewInvite struct {
	invite.Terms
	// Agent makes it an invite for agents.
	Agent *AgentTerms `json:"agent"`
}

// Only a null, said outright, lifts the limit.
func (in *NewInvite) setDefaults() { in.MaxUses = new(1) }

// JoinRequest is a newcomer's wish to be let in.
type JoinRequest struct {
	ID     string `json:"id"`
	Pubkey string `json:"pubkey"`
	Npub   string `json:"npub"`
	// Name is the newcomer's own word, or "".
	Name    string `json:"name"`
	AskedAt int64  `json:"asked_at"`
	// Invite and Label are those of the invite that they came by.
	Invite string `json:"invite"`
	Label  string `json:"label"`
	// Rejoin is set if they came by none, and say that they are a member who has lost their key.
	Rejoin bool `json:"rejoin"`
}

// Rejoin says which member, as an npub or in hex, has asked to rejoin.
type Rejoin struct {
	ID     string `json:"-" path:"id"`
	Member string `json:"member"`
}
