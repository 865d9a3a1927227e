package protocol

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
)

// FrameType is the first element of a WebSocket message.
type FrameType string

// The frames that a client may send.
const (
	FrameEvent FrameType = "EVENT"
	FrameAuth  FrameType = "AUTH"
	FrameReq   FrameType = "REQ"
	FrameCount FrameType = "COUNT"
	FrameClose FrameType = "CLOSE"
)

// FrameTypes lists the frames that ParseFrame accepts.
var FrameTypes = []FrameType{FrameEvent, FrameAuth, FrameReq, FrameCount, FrameClose}

// Frame is a message from a client.
type Frame struct {
	Type    FrameType
	ID      string   // the event's id, or the subscription's
	Event   *Event   // of EVENT and AUTH
	Filters []Filter // of REQ and COUNT
}

// ParseFrame decodes a client's message. Beside an error it returns the type and
// id if it got that far, so that the refusal can be addressed to what the client
// is waiting for.
func ParseFrame(data []byte) (Frame, error) {
	array, err := parseJSON(data)
	if err != nil {
		return Frame{}, err
	}

	items, err := decodeList(array, func(item gjson.Result) (gjson.Result, error) { return item, nil })
	if err != nil {
		return Frame{}, fmt.Errorf("a message %w", err)
	}
	if len(items) < 2 || items[0].Type != gjson.String {
		return Frame{}, errors.New("a message needs a type and an argument")
	}

	frame := Frame{Type: FrameType(items[0].Str)}
	switch frame.Type {
	case FrameEvent, FrameAuth:
		err = frame.decodeEvent(items[1])
	case FrameReq, FrameCount:
		err = frame.decodeSubscription(items[1], items[2:])
	case FrameClose:
		err = frame.decodeSubscription(items[1], nil)
	default:
		return Frame{}, fmt.Errorf("unknown message type: %.32s", frame.Type)
	}
	return frame, err
}

func (f *Frame) decodeEvent(value gjson.Result) (err error) {
	if f.Event, err = decodeEvent(value); err != nil {
		f.ID, _ = decodeID(value.Get("id"))
		return fmt.Errorf("invalid event: %w", err)
	}
	f.ID = f.Event.ID
	return nil
}

func (f *Frame) decodeSubscription(id gjson.Result, filters []gjson.Result) error {
	if id.Str == "" || len(id.Str) > MaxSubscriptionID {
		return fmt.Errorf("%s sub_id must be a string of 1 to %d bytes", f.Type, MaxSubscriptionID)
	}
	f.ID = id.Str
	if len(filters) > MaxFilters {
		return fmt.Errorf("%s contains %d filters, maximum is %d", f.Type, len(filters), MaxFilters)
	}

	for _, value := range filters {
		filter, err := decodeFilter(value)
		if err != nil {
			return fmt.Errorf("invalid filter: %w", err)
		}
		f.Filters = append(f.Filters, filter)
	}
	return nil
}

// Challenge encodes NIP-42's AUTH message.
func Challenge(challenge string) []byte { return encode("AUTH", challenge) }

// OK encodes the answer to an EVENT or AUTH.
func OK(id string, accepted bool, text string) []byte { return encode("OK", id, accepted, text) }

// Notice encodes a message for the person behind the client.
func Notice(text string) []byte { return encode("NOTICE", text) }

// EOSE encodes the end of a subscription's stored events.
func EOSE(subscription string) []byte { return encode("EOSE", subscription) }

// Closed encodes the end or the refusal of a subscription.
func Closed(subscription, text string) []byte { return encode("CLOSED", subscription, text) }

// Count encodes NIP-45's answer.
func Count(subscription string, n int) []byte {
	return encode("COUNT", subscription, map[string]int{"count": n})
}

// EventHead encodes what precedes an event in an EVENT message. The message is
// the head, the event's Raw and "]", so that one encoding serves every reader.
func EventHead(subscription string) []byte {
	head := encode("EVENT", subscription)
	head[len(head)-1] = ','
	return head
}

func encode(items ...any) []byte { return []byte(JSON(items)) }

// JSON encodes a value made of strings, numbers, booleans, slices, maps and
// structs, which cannot fail. It is for frames and for events' content.
func JSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// OrNull returns what JSON encodes as the text, or as null if that is "".
func OrNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
