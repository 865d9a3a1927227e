package protocol

import (
	"errors"
	"regexp"
	"strings"

	"github.com/nbd-wtf/go-nostr"
	"github.com/nbd-wtf/go-nostr/nip19"
)

// idInLink finds the id in the chat's links to a message, and in Buzz's.
var idInLink = regexp.MustCompile(`[?&](?:message|id)=([0-9a-f]{64})\b`)

// ParseEventID returns the id of an event as people paste it: hex, note, nevent or a link to a
// message, in any case, with stray spaces or a nostr: prefix.
func ParseEventID(text string) (string, error) {
	id := unpasted(text)
	if found := idInLink.FindStringSubmatch(id); found != nil {
		return found[1], nil
	}

	if strings.HasPrefix(id, "note1") || strings.HasPrefix(id, "nevent1") {
		_, value, _ := nip19.Decode(id) // what it fails on is no id
		id, _ = value.(string)
		if pointer, ok := value.(nostr.EventPointer); ok {
			id = pointer.ID
		}
	}

	if !IsID(id) {
		return "", errors.New("not a message: give its link, or its id as 64 hex digits, note or nevent")
	}
	return id, nil
}
