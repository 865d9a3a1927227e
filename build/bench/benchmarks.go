package main

import (
	"fmt"
	"time"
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
		time.Sleep(3 * time.Second) // what counts is what they hold, not what opening them took
		return err
	}, func(time.Duration) float64 { return r.usage().memory.resident })
	return []sample{s}, err
}
