package replica

import (
	"bytes"
	"encoding/json"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/protocol"
)

// announcement is one commit, as the other replicas hear of it.
type announcement struct {
	replica string
	number  int64
	changes []act.Change
}

// A message is the sender's id, a space, and a body in JSON.
type (
	body struct {
		Number  int64
		Changes []change
	}
	change struct {
		act.Change
		Records []record // in place of its own, which would encode as bare events
	}
	record struct {
		Raw      string // a string, so that the bytes stay as they are
		Channel  string
		Audience protocol.Audience
		Cited    []string `json:",omitempty"`
	}
)

func (n announcement) encode() []byte {
	b := body{Number: n.number}
	for _, c := range n.changes {
		if !c.AffectsMemory() {
			continue
		}

		sent := change{Change: c}
		for _, r := range c.Records {
			sent.Records = append(sent.Records, record{string(r.Raw), r.Channel, r.Audience, r.Cited})
		}

		b.Changes = append(b.Changes, sent)
	}

	return []byte(n.replica + " " + protocol.JSON(b))
}

func sentBy(message []byte, replica string) bool {
	return bytes.HasPrefix(message, []byte(replica+" "))
}

func decode(message []byte) (announcement, error) {
	sender, text, _ := bytes.Cut(message, []byte(" "))
	var b body
	if err := json.Unmarshal(text, &b); err != nil {
		return announcement{}, err
	}

	n := announcement{replica: string(sender), number: b.Number}
	for _, c := range b.Changes {
		c.Replica = n.replica
		for _, r := range c.Records {
			e, err := protocol.ParseStored([]byte(r.Raw))
			if err != nil {
				return announcement{}, err
			}
			c.Change.Records = append(c.Change.Records, protocol.Record{
				Event: e, Channel: r.Channel, Audience: r.Audience, Cited: r.Cited,
			})
		}

		n.changes = append(n.changes, c.Change)
	}

	return n, nil
}
