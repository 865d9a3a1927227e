package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/protocol"
)

// team is keys that may talk on a relay, and the topics that they talk in: t tags on
// kind 1, or on a private relay private channels with kind 9.
type team struct {
	*relay
	keys   []*protocol.Signer
	topics []string
	kind   int
	letter string
	code   string // of the invite, on a private relay
}

func (r *relay) team(keys, topics int) (*team, error) {
	t := &team{relay: r, kind: protocol.KindNote, letter: "t"}
	for range keys {
		t.keys = append(t.keys, protocol.NewSigner())
	}
	for range topics {
		t.topics = append(t.topics, uuid.NewString())
	}
	if !r.private {
		return t, nil
	}
	t.kind, t.letter = protocol.KindMessage, "h"
	return t, t.invite()
}

// invite brings the keys in by an invite, and adds each to every channel.
func (t *team) invite() error {
	minted, err := t.post(t.owner, "/api/invites", filter{})
	if err != nil {
		return err
	}

	t.code = minted.Get("code").Str
	for _, key := range t.keys {
		if err := t.claim(key); err != nil {
			return err
		}
	}

	var commands []*protocol.Event
	command := func(kind int, tags ...protocol.Tag) {
		commands = append(commands, t.owner.Sign(protocol.Draft{Kind: kind, Tags: tags}, time.Now()))
	}
	for _, id := range t.topics {
		h := protocol.Tag{"h", id}
		command(protocol.KindCreateChannel, h, protocol.Tag{"name", id}, protocol.Tag{"visibility", "private"})
		for _, key := range t.keys {
			command(protocol.KindPutUser, h, protocol.Tag{"p", key.Public()})
		}
	}
	return t.publishAs(t.owner, commands...)
}

func (t *team) claim(key *protocol.Signer) error {
	_, err := t.post(key, "/api/invites/claim", filter{"code": t.code})
	return err
}

// sockets opens sockets, for each key in turn.
func (t *team) sockets(count int) ([]*client, error) {
	clients := make([]*client, count)
	for i := range clients {
		c, err := t.dial(t.keys[i%len(t.keys)])
		if err != nil {
			return nil, err
		}
		clients[i] = c
	}
	return clients, nil
}

// listeners opens sockets that are subscribed to the first topic, which is still empty.
func (t *team) listeners(count int) ([]*client, error) {
	clients, err := t.sockets(count)
	if err != nil {
		return nil, err
	}
	for _, c := range clients {
		if err := c.subscribe(0, t.about(0, 1)); err != nil {
			return nil, err
		}
	}
	return clients, nil
}

func (t *team) about(topic, limit int) filter {
	return filter{"kinds": []int{t.kind}, "#" + t.letter: []string{t.topics[topic%len(t.topics)]}, "limit": limit}
}

// messages signs messages of 300 bytes, for each topic in turn.
func (t *team) messages(key *protocol.Signer, count int) []*protocol.Event {
	events := make([]*protocol.Event, count)
	for i := range events {
		events[i] = t.message(key, i)
	}
	return events
}

func (t *team) message(key *protocol.Signer, topic int, tags ...protocol.Tag) *protocol.Event {
	tags = append(tags, protocol.Tag{t.letter, t.topics[topic%len(t.topics)]})
	return key.Sign(protocol.Draft{Kind: t.kind, Tags: tags, Content: prose(300)}, time.Now())
}

// vocabulary draws word numbers as a language does: a few often, and most seldom.
var vocabulary = rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 2, 20_000)

func word(number uint64) string { return fmt.Sprintf("w%03dx", number) }

func prose(size int) string {
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(word(vocabulary.Uint64()) + " ")
	}
	return text.String()[:size]
}

// together runs f for each client at once. It returns at the first failure, since the others
// may be waiting for what will now never come. They end when the relay stops.
func together(clients []*client, f func(i int, c *client) error) error {
	outcomes := make(chan error, len(clients))
	for i, c := range clients {
		go func() { outcomes <- f(i, c) }()
	}
	for range clients {
		if err := <-outcomes; err != nil {
			return err
		}
	}
	return nil
}
