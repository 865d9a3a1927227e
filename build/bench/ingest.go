package main

import (
	"fmt"
	"slices"

	"github.com/skep-relay/skep/relay/protocol"
)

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

	signed := make([][]*protocol.Event, sockets)
	for i, c := range clients {
		signed[i] = t.messages(c.key, events/sockets)
	}

	samples, err := ingest(t, clients, signed)
	if err != nil {
		return nil, err
	}

	for _, limit := range []int{500, 50} {
		s, err := history(t, clients[:8], slices.Concat(signed...), limit)
		if err != nil {
			return nil, err
		}
		samples = append(samples, s)
	}
	return samples, nil
}

// ingest measures how fast each client's events are stored and, on a relay that has search,
// indexed. It sets what an event costs against what no relay can avoid: its verification.
func ingest(t *team, clients []*client, signed [][]*protocol.Event) ([]sample, error) {
	events := slices.Concat(signed...)
	limit, err := verification(t.relay, events[:len(events)/4])
	if err != nil {
		return nil, err
	}

	var stored sample
	indexed, err := t.rate("Ingest, until indexed", len(events), func() (err error) {
		stored, err = t.rate("Ingest", len(events), func() error {
			return together(clients, func(i int, c *client) error { return c.publish(signed[i]...) })
		})
		if err != nil {
			return err
		}
		if !t.searches {
			return nil
		}

		// A search waits for the index.
		return clients[0].subscribe(1, filter{"kinds": []int{t.kind}, "search": word(0), "limit": 1})
	})
	if err != nil {
		return nil, err
	}

	each := stored.cpuForEach(len(events))
	samples := []sample{
		stored,
		{name: "One verification", value: limit, unit: "µs"},
		stored.as("CPU for an event", each, "µs"),
		stored.as("CPU for an event ÷ one verification", each/limit, "×"),
	}
	if t.searches {
		samples = append(samples,
			indexed,
			indexed.as("Until indexed ÷ ingest", indexed.value/stored.value, "×"),
			indexed.as("CPU for an event, until indexed", indexed.cpuForEach(len(events)), "µs"))
	}
	return samples, nil
}

// verification returns the median microseconds that this process needs to check one signature.
func verification(r *relay, events []*protocol.Event) (float64, error) {
	s, err := r.latency("One verification", len(events), func(i int) error {
		if valid, _ := events[i].CheckSignature(); !valid {
			return fmt.Errorf("event %s does not verify", events[i].ID)
		}
		return nil
	})
	return s.value * 1000, err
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
