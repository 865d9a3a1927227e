package api

var (
	// ListChannels lists the channels by name, with the archived ones last.
	ListChannels = declare[None, []Channel]("GET /channels")

	// CreateChannel creates a channel that the host key owns. Its name must be free.
	CreateChannel = declare[NewChannel, Channel]("POST /channels")

	// SetArchived archives a channel or brings it back. Doing so twice changes nothing.
	SetArchived = declare[ArchiveChange, Channel]("PUT /channels/{channel}/archived")

	// DeleteChannel removes a channel, archived or not. Nobody can read its messages any more.
	DeleteChannel = declare[ByChannel, Channel]("DELETE /channels/{channel}")

	// ListChannelMembers lists a channel's members in the order in which they joined.
	ListChannelMembers = declare[ByChannel, []ChannelMember]("GET /channels/{channel}/members")

	// AddToChannel adds a key to a channel, or changes its role there. With no role, a newcomer is a member
	// and anyone else keeps theirs.
	AddToChannel = declare[ChannelRole, Channel]("PUT /channels/{channel}/members/{key}")

	// RemoveFromChannel takes a key out of a channel, unless it is the last owner.
	RemoveFromChannel = declare[ChannelKey, Channel]("DELETE /channels/{channel}/members/{key}")
)

// Channel is a channel other than a DM, which the operator neither lists nor changes.
type Channel struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	About    string `json:"about"`
	Type     string `json:"type"`
	Private  bool   `json:"private"`
	Archived bool   `json:"archived"`
	Members  int    `json:"members"`
}

// NewChannel is a stream to create. Only the name is required.
type NewChannel struct {
	Name    string `json:"name"`
	About   string `json:"about"`
	Private bool   `json:"private"`
}

// ChannelMember is a key's place in a channel.
type ChannelMember struct {
	Person
	Role string `json:"role"`
}

// ByChannel names a channel by its id or its name.
type ByChannel struct {
	Channel string `json:"-" path:"channel"`
}

// ArchiveChange archives a channel or brings it back.
type ArchiveChange struct {
	Channel  string `json:"-" path:"channel"`
	Archived bool   `json:"archived"`
}

// ChannelKey names a key in a channel.
type ChannelKey struct {
	Channel string `json:"-" path:"channel"`
	Key     string `json:"-" path:"key"`
}

// ChannelRole gives a key the role owner, admin, member, guest or bot in a channel.
type ChannelRole struct {
	Channel string `json:"-" path:"channel"`
	Key     string `json:"-" path:"key"`
	Role    string `json:"role"`
}
