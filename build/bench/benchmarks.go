package main

import (
	"fmt"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

// benchmark is some measurements that share a fresh relay.
type benchmark struct {
	name string
	run  func(*relay) ([]sample, error)
}

var benchmarks = []benchmark{
	{"ingest and history", ingestAndHistory},
	{"fan-out", fanOut},
	{"latency", timeToOK},
	{"memory", func(r *relay) ([]sample, error) { return memoryWithSockets(r, 1000) }},
}

func ingestAndHistory(r *relay) ([]sample, error) {
	const sockets, events = 16, 20_000
	t, err := r.team(sockets, 20)
	if err != nil {
		return nil, err
	}
	clients, err := t.sockets(sockets)
	if err != nil {
		return nil, err
	}

	samples, err := ingest(t, clients, events)
	if err != nil {
		return nil, err
	}

	for _, limit := range []int{500, 50} {
		s, err := history(t, clients[:8], limit)
		if err != nil {
			return nil, err
		}
		samples = append(samples, s)
	}
	return samples, nil
}

// ingest measures how fast events are stored and, on a relay that has search, indexed.
func ingest(t *team, clients []*client, events int) ([]sample, error) {
	signed := make([][]*protocol.Event, len(clients))
	for i, c := range clients {
		signed[i] = t.messages(c.key, events/len(clients))
	}
	publish := func() error {
		return together(clients, func(i int, c *client) error { return c.publish(signed[i]...) })
	}

	if !t.searches {
		stored, err := t.rate("Ingest", events, publish)
		return []sample{stored}, err
	}

	var stored sample
	indexed, err := t.rate("Ingest, until indexed", events, func() (err error) {
		stored, err = t.rate("Ingest", events, publish)
		if err != nil {
			return err
		}
		// A search waits for the index.
		return clients[0].subscribe(1, filter{"kinds": []int{t.kind}, "search": word(0), "limit": 1})
	})
	return []sample{stored, indexed}, err
}

func history(t *team, clients []*client, limit int) (sample, error) {
	each := 25_000 / limit
	return t.rate(fmt.Sprint("History by tag, limit ", limit), each*len(clients), func() error {
		return together(clients, func(i int, c *client) error {
			for n := range each {
				if err := c.subscribe(limit, t.about(i+n, limit)); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func fanOut(r *relay) ([]sample, error) {
	const subscribers, events = 500, 200
	t, err := r.team(16, 1)
	if err != nil {
		return nil, err
	}
	listeners, err := t.listeners(subscribers)
	if err != nil {
		return nil, err
	}
	publisher, err := t.dial(t.keys[0])
	if err != nil {
		return nil, err
	}

	signed, places := t.messages(publisher.key, events), map[string]int{}
	for i, e := range signed {
		places[e.ID] = i
	}
	s, err := r.rate("Fan-out", subscribers*events, func() error {
		return together(append(listeners, publisher), func(_ int, c *client) error {
			if c == publisher {
				return c.publish(signed...)
			}
			return c.receive(places)
		})
	})
	return []sample{s}, err
}

func timeToOK(r *relay) ([]sample, error) {
	t, err := r.team(1, 1)
	if err != nil {
		return nil, err
	}
	c, err := t.dial(t.keys[0])
	if err != nil {
		return nil, err
	}
	signed := t.messages(c.key, 3000)
	s, err := r.latency("Time to OK", len(signed), func(i int) error { return c.publish(signed[i]) })
	return []sample{s}, err
}

// memoryWithSockets measures the server's memory while it holds subscribed sockets.
func memoryWithSockets(r *relay, sockets int) ([]sample, error) {
	t, err := r.team(16, 1)
	if err != nil {
		return nil, err
	}
	s, err := r.measure(fmt.Sprint("Memory with ", sockets, " sockets"), "MB", func() error {
		_, err := t.listeners(sockets)
		return err
	}, func(time.Duration) float64 { return r.usage().memory.resident })
	return []sample{s}, err
}
