package api

var (
	// ListCommunities lists the communities, oldest first.
	ListCommunities = declare[None, []Community]("GET /communities")

	// AddCommunity starts another community.
	AddCommunity = declare[NewCommunity, Community]("POST /communities")

	// DeleteCommunity removes any community but the first, with its members, history, files and repositories.
	DeleteCommunity = declare[ByCommunity, None]("DELETE /communities/{id}")

	// SetID gives the community the id that it had on Buzz, so that its v1 invites work here.
	SetID = declare[NewID, Community]("PUT /id")

	// Rename gives the community another name.
	Rename = declare[NewName, None]("PUT /name")

	// GetIcon returns the community's icon.
	GetIcon = declare[None, Icon]("GET /icon")

	// SetIcon sets the community's icon, or with "" removes it.
	SetIcon = declare[Icon, None]("PUT /icon")
)

// Community is one of a Skep's separate communities.
type Community struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Host and URL are its preferred address.
	Host string `json:"host"`
	URL  string `json:"url"`
	// Default marks the first community.
	Default bool `json:"default"`
	Members int  `json:"members"`
}

// NewCommunity is a community to add. Only the host, or a URL, is required.
type NewCommunity struct {
	Host  string `json:"host"`
	Name  string `json:"name"`
	Owner string `json:"owner"`
}

// ByCommunity names a community by its id, an address or its name.
type ByCommunity struct {
	ID string `json:"-" path:"id"`
}

// Icon is a community's picture: an http(s) or data:image URL, or "".
type Icon struct {
	Icon string `json:"icon"`
}

// NewID is a UUID, or a v1 invite code or link that holds one.
type NewID struct {
	ID string `json:"id"`
}

// NewName is a community's name.
type NewName struct {
	Name string `json:"name"`
}
