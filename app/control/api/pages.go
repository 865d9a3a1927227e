package api

var (
	// PageMembers returns a page of ListMembers. A search looks at names, keys and roles.
	PageMembers = declare[PageQuery, MemberPage]("GET /members/page")

	// PageInvites returns a page of ListInvites. A search looks at labels, and at those who joined.
	PageInvites = declare[PageQuery, InvitePage]("GET /invites/page")

	// PageJoined returns a page of those who joined by an invite, in that order.
	PageJoined = declare[JoinedQuery, JoinedPage]("GET /invites/{id}/joined")
)

// PageQuery picks up to limit rows (25 if it is left out) of those that match a search, after skipping some.
type PageQuery struct {
	Search string `json:"-" query:"search"`
	Skip   int    `json:"-" query:"skip"`
	Limit  int    `json:"-" query:"limit"`
}

// JoinedQuery is a PageQuery for one invite.
type JoinedQuery struct {
	ByID
	PageQuery
}

// PageCounts is the size of a list.
type PageCounts struct {
	Total int `json:"total"`
	// Found is how many of its rows match the search.
	Found int `json:"found"`
}

// MemberPage is a page of members.
type MemberPage struct {
	PageCounts
	Rows []Member `json:"rows"`
}

// InvitePage is a page of invites.
type InvitePage struct {
	PageCounts
	Rows []InviteRow `json:"rows"`
}

// InviteRow is an invite, with only the first of those who joined by it.
type InviteRow struct {
	InviteFacts
	// People is how many joined by it, whether or not they stayed.
	People int     `json:"people"`
	First  *Person `json:"first"`
}

// JoinedPage is a page of those who joined by an invite.
type JoinedPage struct {
	PageCounts
	Rows []JoinedPerson `json:"rows"`
}

// JoinedPerson is someone who joined by an invite, under their latest key.
type JoinedPerson struct {
	Person
	// Gone is whether they are a member no more.
	Gone bool `json:"gone"`
}
