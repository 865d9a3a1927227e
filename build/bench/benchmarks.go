package main

import (
	"fmt"
	"time"
)

// Each of the benchmarks is some measurements that share a fresh relay.
var benchmarks = []struct {
	name string
	run  func(*relay) error
}{
	{"ingest and history", ingestAndHistory},
	{"fan-out", fanOut},
	{"latency", timeToOK},
	{"memory", func(r *relay) error { return memoryWithSockets(r, 1000) }},
}

func fanOut(r *relay) error {
	const subscribers, events = 500, 200
	t, err := r.team(16, 1)
	if err != nil {
		return err
	}

	listeners, err := t.listeners(subscribers)
	if err != nil {
		return err
	}
	publisher, err := t.dial(t.keys[0])
	if err != nil {
		return err
	}

	signed, places := t.messages(publisher.key, events), map[string]int{}
	for i, e := range signed {
		places[e.ID] = i
	}

	_, err = r.rate("Fan-out", subscribers*events, func() error {
		return together(append(listeners, publisher), func(_ int, c *client) error {
			if c == publisher {
				return c.publish(signed...)
			}
			return c.receive(places)
		})
	})
	return err
}

func timeToOK(r *relay) error {
	t, err := r.team(1, 1)
	if err != nil {
		return err
	}

	c, err := t.dial(t.keys[0])
	if err != nil {
		return err
	}

	signed := t.messages(c.key, 3000)
	return latency("Time to OK", len(signed), work{r, func(i int) error { return c.publish(signed[i]) }})
}

// memoryWithSockets measures the server's memory while it holds subscribed sockets.
func memoryWithSockets(r *relay, sockets int) error {
	t, err := r.team(16, 1)
	if err != nil {
		return err
	}

	before := r.usage()
	if _, err := t.listeners(sockets); err != nil {
		return err
	}

	time.Sleep(3 * time.Second) // what counts is what they hold, not what opening them took
	r.record(fmt.Sprint("Memory with ", sockets, " sockets"), r.usage().memory.resident, "MB", before)
	return nil
}
