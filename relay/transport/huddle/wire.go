package huddle

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/skep-relay/skep/relay/protocol"
)

// request is a client's control message: "auth" with the rest, or "leave".
type request struct {
	Type    string          `json:"type"`
	Event   *protocol.Event `json:"event"`
	Parent  string          `json:"parent_channel_id"`
	Version int             `json:"protocol_version"`
}

func asksToLeave(data []byte) bool {
	var asked request
	if err := json.Unmarshal(data, &asked); err != nil {
		return false
	}
	return asked.Type == "leave"
}

// rosterUpdate is "joined", with everyone present, or "left".
type rosterUpdate struct {
	Type string `json:"type"`
	Peer
	Peers []Peer `json:"peers,omitempty"`
}

func (n rosterUpdate) message() message { return message{data: []byte(protocol.JSON(n))} }

// noticeError is why a socket ends, as its client is told.
type noticeError struct {
	Type      string `json:"type"`
	Code      string `json:"code,omitempty"`
	Message   string `json:"message"`
	Current   int    `json:"current_version,omitempty"`
	Pinned    int    `json:"pinned_version,omitempty"`
	Requested int    `json:"requested_version,omitempty"`
}

func (f *noticeError) Error() string { return f.Message }

var (
	errNotMember = &noticeError{Message: "not a member"}
	errFull      = &noticeError{
		Code: "room_full", Message: fmt.Sprintf("this huddle is full: it holds %d people", maxPeers),
	}
	errFullForKey = &noticeError{
		Code: "room_full", Message: fmt.Sprintf("your key is in this huddle %d times already", maxPeersByKey),
	}
	errEnded = &noticeError{Code: "room_ended", Message: "huddle has ended"}

	errFullForMember = &noticeError{
		Code:    "room_full",
		Message: fmt.Sprintf("one member and their agents may have %d seats in a huddle", maxPeersByMember),
	}

	// errGone ends a socket that there is no point in telling.
	errGone = errors.New("the peer has left, or does not keep up")
)

func checkVersion(version int) error {
	if version < 1 || version > latestVersion {
		return &noticeError{Code: "unsupported_version", Current: latestVersion,
			Message: fmt.Sprintf("huddle audio protocol v%d not supported; relay max is v%d", version, latestVersion)}
	}
	return nil
}
