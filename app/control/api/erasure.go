package api

import "github.com/skep-relay/skep/app/daemon"

var (
	// EraseMember removes a person, under all their keys, with all that they wrote and uploaded. It returns
	// once that is gone, and goes on if the caller hangs up. The key need not be a member's any more.
	EraseMember = declare[ByKey, daemon.Erased]("POST /members/{key}/erase")

	// DeleteMessage erases one message with its edits and files, even in a DM or an archived channel.
	DeleteMessage = declare[ByMessage, daemon.Erased]("POST /messages/delete")

	// GetRetention says for how long messages are kept.
	GetRetention = declare[None, Retention]("GET /retention")

	// SetRetention changes that. What is older starts to go within a minute.
	SetRetention = declare[RetentionChange, Retention]("PUT /retention")
)

// ByMessage names a message by its link, or by its id as hex, note or nevent.
type ByMessage struct {
	Message string `json:"message"`
}

// Retention is for how many days messages are kept; 0 is for ever.
type Retention struct {
	// Days holds for DMs, and for the channels that are not listed.
	Days     int                `json:"days"`
	Channels []ChannelRetention `json:"channels"`
}

// ChannelRetention is a channel's own retention.
type ChannelRetention struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Days int    `json:"days"`
}

// RetentionChange is for a channel, or without one for the community.
type RetentionChange struct {
	Channel string `json:"channel"`
	// Days is 0 for ever. Without it, a channel follows the community.
	Days *int `json:"days,omitempty"`
}
