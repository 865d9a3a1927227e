package protocol

import (
	"iter"
	"slices"
	"strconv"

	"github.com/google/uuid"
)

// Audience narrows an event's readers beyond what its channel allows. The
// values are stored, and combine with |.
type Audience int

// The audiences.
const (
	Everyone   Audience = 0
	Author     Audience = 1 // the key that signed it
	Addressees Audience = 2 // the keys in its p tags
)

// Record is an event in its place: what the relay stores, matches and delivers.
type Record struct {
	*Event
	Channel  string // the channel's UUID, or "" for a global event
	Audience Audience
	// Cited are the other channels that a reader needs access to, since it points at events in them.
	Cited []string
}

// Cite adds to Cited the channels that the record does not need yet.
func (r *Record) Cite(channels ...string) {
	for _, id := range channels {
		if id != "" && id != r.Channel && !slices.Contains(r.Cited, id) {
			r.Cited = append(r.Cited, id)
		}
	}
}

// Expiry returns the NIP-40 time from which the event is hidden, or 0.
func (e *Event) Expiry() int64 {
	value, found := e.Lookup("expiration")
	if !found {
		return 0
	}
	at, err := strconv.ParseInt(value, 10, 64)
	if err != nil {
		return 0
	}
	return max(at, 1)
}

// Expired reports whether the event is hidden at a Unix time.
func (e *Event) Expired(now int64) bool {
	at := e.Expiry()
	return at != 0 && at <= now
}

// Addresses reports whether the record's audience includes a key.
func (r Record) Addresses(key string) bool {
	return r.Audience == Everyone ||
		r.Audience&Author != 0 && r.PubKey == key ||
		r.Audience&Addressees != 0 && r.Tags.FindWithValue("p", key) != nil
}

// Indexed yields the names and values that tag filters compare, with repeats.
// These are the one-letter tags, except that #h means the channel that the
// record is in, whatever its tags claim: a reaction is found without an h tag,
// and no event can pose as part of a channel by carrying one.
func (r Record) Indexed() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		if r.Channel != "" && !yield("h", r.Channel) {
			return
		}
		for _, tag := range r.Tags {
			if len(tag) < 2 || !isTagLetter(tag[0]) {
				continue
			}
			if tag[0] == "h" && (r.Channel != "" || ChannelID(tag[1]) != "") {
				continue
			}
			if !yield(tag[0], tag[1]) {
				return
			}
		}
	}
}

func isTagLetter(name string) bool {
	return len(name) == 1 && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z'
}

// ChannelID returns the canonical spelling of a UUID, or "" for anything else.
func ChannelID(text string) string {
	id, err := uuid.Parse(text)
	if err != nil {
		return ""
	}
	return id.String()
}

// NamedChannel returns the first h tag that is a UUID, or "".
func (e *Event) NamedChannel() string {
	for tag := range e.Tags.FindAll("h") {
		if id := ChannelID(tag[1]); id != "" {
			return id
		}
	}
	return ""
}
