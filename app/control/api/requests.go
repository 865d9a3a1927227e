package api

var (
	// ListJoinRequests lists the newcomers who wait for approval, oldest first.
	ListJoinRequests = declare[None, []JoinRequest]("GET /join-requests")

	// AdmitNewcomer lets a waiting newcomer in. They join when their app next tries.
	AdmitNewcomer = declare[ByID, JoinRequest]("POST /join-requests/{id}/admit")

	// AdmitRejoin gives a member's place to the key that asked to rejoin, and retires the member's key.
	AdmitRejoin = declare[Rejoin, JoinRequest]("POST /join-requests/{id}/rejoin")

	// DeclineNewcomer turns a waiting newcomer away.
	DeclineNewcomer = declare[ByID, JoinRequest]("POST /join-requests/{id}/decline")
)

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
