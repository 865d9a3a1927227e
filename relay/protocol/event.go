// Package protocol is Nostr as Skep speaks it: events, filters, frames, kinds,
// keys and refusals. It decodes strictly and knows nothing of storage or
// transports.
package protocol

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/nbd-wtf/go-nostr"
	"github.com/tidwall/gjson"
)

type (
	// Tag is one of NIP-01's tag arrays.
	Tag = nostr.Tag
	// Tags are an event's tags.
	Tags = nostr.Tags
)

// Event is a signed Nostr event. It is never changed once made, so goroutines
// may share it.
type Event struct {
	nostr.Event

	// Raw is the event's JSON, encoded once; it is what gets stored and served.
	// It comes from the decoded fields, not from the sender's bytes, so no
	// reader can see a field that the signature check did not.
	Raw []byte
}

func seal(e nostr.Event) *Event {
	raw, _ := e.MarshalJSON() // strings and numbers always encode
	return &Event{Event: e, Raw: slices.Clip(raw)}
}

// MarshalJSON returns Raw.
func (e *Event) MarshalJSON() ([]byte, error) { return e.Raw, nil }

// UnmarshalJSON is ParseEvent.
func (e *Event) UnmarshalJSON(data []byte) error {
	parsed, err := ParseEvent(data)
	if err == nil {
		*e = *parsed
	}
	return err
}

// ParseEvent decodes an event and checks its shape; Verify checks the rest.
// Unknown fields are dropped.
func ParseEvent(data []byte) (*Event, error) {
	value, err := parseJSON(data)
	if err != nil {
		return nil, err
	}
	return decodeEvent(value)
}

// ParseStored decodes an event's own Raw. No limit applies: the relay's lists grow
// with the community.
func ParseStored(raw []byte) (*Event, error) {
	e := &Event{Raw: raw}
	return e, e.Event.UnmarshalJSON(raw)
}

var eventFields = [...]string{"id", "pubkey", "created_at", "kind", "tags", "content", "sig"}

func decodeEvent(object gjson.Result) (*Event, error) {
	if !object.IsObject() {
		return nil, errors.New("an event must be a JSON object")
	}
	var fields [len(eventFields)]gjson.Result
	for name, value := range object.ForEach {
		for i, known := range eventFields {
			if name.Str == known {
				fields[i] = value
			}
		}
	}

	var (
		e    nostr.Event
		at   int64
		errs [len(eventFields)]error
	)
	e.ID, errs[0] = decodeHex(fields[0], 64)
	e.PubKey, errs[1] = decodeHex(fields[1], 64)
	at, errs[2] = decodeInt(fields[2], maxTimestamp)
	e.Kind, errs[3] = decodeKind(fields[3])
	e.Tags, errs[4] = decodeList(fields[4], decodeTag)
	e.Content, errs[5] = decodeString(fields[5])
	e.Sig, errs[6] = decodeHex(fields[6], 128)
	for i, err := range errs {
		if err != nil {
			return nil, fmt.Errorf("%s %w", eventFields[i], err)
		}
	}
	e.CreatedAt = nostr.Timestamp(at)
	return seal(e), nil
}

// maxTimestamp leaves room to add to and subtract from any accepted time.
const maxTimestamp = math.MaxInt64 / 2

func decodeTag(value gjson.Result) (Tag, error) { return decodeList(value, decodeString) }

// Verify checks the id, and then the signature.
func (e *Event) Verify() error {
	if !e.CheckID() {
		return Invalid("invalid event id: computed %s, got %s", e.GetID(), e.ID)
	}
	if ok, _ := e.CheckSignature(); !ok { // a key that is off the curve signs nothing
		return Invalid("invalid schnorr signature")
	}
	return nil
}

// Time returns created_at in Unix seconds.
func (e *Event) Time() int64 { return int64(e.CreatedAt) }

// Tag returns the value of the first tag of that name that has one, or "".
func (e *Event) Tag(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Lookup is Tag for callers that tell an empty value from none.
func (e *Event) Lookup(name string) (value string, found bool) {
	if tag := e.Tags.Find(name); tag != nil {
		return tag[1], true
	}
	return "", false
}

// Values returns the value of each tag of that name, in order.
func (e *Event) Values(name string) []string {
	var values []string
	for tag := range e.Tags.FindAll(name) {
		values = append(values, tag[1])
	}
	return values
}

// Named returns the tags of that name, those without a value included.
func (e *Event) Named(name string) Tags {
	var tags Tags
	for _, tag := range e.Tags {
		if len(tag) > 0 && tag[0] == name {
			tags = append(tags, tag)
		}
	}
	return tags
}

// Protected reports whether the event carries NIP-70's ["-"] tag.
func (e *Event) Protected() bool { return len(e.Named("-")) > 0 }

// Slot returns the d value under which a newer event of the same kind and
// author replaces this one. It reports false for kinds that nothing replaces.
func (e *Event) Slot() (d string, replaceable bool) {
	if IsAddressable(e.Kind) {
		if tags := e.Named("d"); len(tags) > 0 && len(tags[0]) > 1 {
			return tags[0][1], true
		}
		return "", true
	}
	return "", IsReplaceable(e.Kind)
}
