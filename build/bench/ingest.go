package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

func ingestAndHistory(r *relay) error {
	const sockets, events = 16, 20_000
	t, err := r.team(sockets, 20)
	if err != nil {
		return err
	}

	clients, err := t.sockets(sockets)
	if err != nil {
		return err
	}

	signed := make([][]*protocol.Event, sockets)
	for i, c := range clients {
		signed[i] = t.messages(c.key, events/sockets)
	}

	if err := ingest(t, clients, signed); err != nil {
		return err
	}

	for _, limit := range []int{500, 50} {
		if err := history(t, clients[:8], slices.Concat(signed...), limit); err != nil {
			return err
		}
	}
	return nil
}

// ingest measures how fast each client's events are stored and, on a relay that has search,
// indexed. It sets what an event costs against what no relay can avoid: its verification.
func ingest(t *team, clients []*client, signed [][]*protocol.Event) error {
	events := slices.Concat(signed...)
	limit, err := verification(events[:len(events)/4])
	if err != nil {
		return err
	}

	before, began := t.usage(), time.Now()
	stored, err := t.rate("Ingest", len(events), func() error {
		return together(clients, func(i int, c *client) error { return c.publish(signed[i]...) })
	})
	if err != nil {
		return err
	}

	each := stored.cpuForEach(len(events))
	results.add(t.name,
		sample{name: "One verification", value: limit, unit: "µs"},
		stored.as("CPU for an event", each, "µs"),
		stored.as("CPU for an event ÷ one verification", each/limit, "×"))
	if !t.searches {
		return nil
	}

	// A search waits for the index.
	if err := clients[0].subscribe(1, filter{"kinds": []int{t.kind}, "search": word(0), "limit": 1}); err != nil {
		return err
	}

	indexed := t.record("Ingest, until indexed", float64(len(events))/time.Since(began).Seconds(), "/s", before)
	results.add(t.name,
		indexed.as("Until indexed ÷ ingest", indexed.value/stored.value, "×"),
		indexed.as("CPU for an event, until indexed", indexed.cpuForEach(len(events)), "µs"))
	return nil
}

// verification returns the median microseconds that this process needs to check one signature.
func verification(events []*protocol.Event) (float64, error) {
	times := make([]time.Duration, len(events))
	for i, e := range events {
		began := time.Now()
		if valid, _ := e.CheckSignature(); !valid {
			return 0, fmt.Errorf("event %s does not verify", e.ID)
		}
		times[i] = time.Since(began)
	}
	return 1000 * milliseconds(median(times, cmp.Compare)), nil
}

// as returns a figure that follows from a sample.
func (s sample) as(name string, value float64, unit string) sample {
	s.name, s.value, s.unit = name, value, unit
	return s
}

// cpuForEach returns the relay's microseconds for each of the events that a sample is about.
func (s sample) cpuForEach(events int) float64 {
	return float64(s.cpu.Microseconds()) / float64(events)
}
