package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/skep-relay/skep/relay/protocol"
)

// history measures how fast the latest of the stored events are read, topic by topic.
func history(t *team, clients []*client, stored []*protocol.Event, limit int) error {
	topics := make([]*topicHistory, len(t.topics))
	for i, name := range t.topics {
		topics[i] = newTopicHistory(stored, t.letter, name)
	}

	each := 25_000 / limit
	_, err := t.rate(fmt.Sprint("History by tag, limit ", limit), each*len(clients), func() error {
		return together(clients, func(i int, c *client) error {
			for n := range each {
				topic := (i + n) % len(topics)
				if err := c.request(limit, t.about(topic, limit), topics[topic].checker()); err != nil {
					return err
				}
			}
			return nil
		})
	})
	return err
}

// topicHistory is the events that were sent under one topic.
type topicHistory struct {
	events []sentEvent    // the newest first
	places map[string]int // by id
}

type sentEvent struct {
	time         int64
	content, sig []byte
}

func newTopicHistory(stored []*protocol.Event, letter, name string) *topicHistory {
	events := slices.DeleteFunc(slices.Clone(stored), func(e *protocol.Event) bool { return e.Tag(letter) != name })
	slices.SortFunc(events, func(a, b *protocol.Event) int { return cmp.Compare(b.Time(), a.Time()) })

	h := &topicHistory{places: map[string]int{}}
	for i, e := range events {
		h.events = append(h.events, sentEvent{e.Time(), []byte(e.Content), []byte(e.Sig)})
		h.places[e.ID] = i
	}
	return h
}

// checker returns the check of one answer: each event is the topic's, comes once, is as new as its
// place asks for, and has the text and the signature that it was sent with. Relays differ in the
// order within a second, and in the order of an event's fields.
func (h *topicHistory) checker() func(place int, message []byte) bool {
	seen := make([]bool, len(h.events))
	return func(place int, message []byte) bool {
		i, sent := h.places[string(idIn(message))]
		if !sent || seen[i] {
			return false
		}

		seen[i] = true
		e := h.events[i]
		return e.time == h.events[place].time &&
			has(message, `"content":"`, e.content) && has(message, `"sig":"`, e.sig)
	}
}

// has reports whether a value follows its name in a message.
func has(message []byte, name string, value []byte) bool {
	_, rest, _ := bytes.Cut(message, []byte(name))
	return bytes.HasPrefix(rest, value)
}
