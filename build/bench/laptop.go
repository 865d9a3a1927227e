package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	control "github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/app/daemon"
)

// measureLaptop measures what the owner of a laptop feels: writes on top of what has piled up,
// the console of a large team, and a relay that has nothing to do.
func measureLaptop(ctx context.Context, skep target, members int) error {
	if members < leastCrowd {
		return fmt.Errorf("-laptop needs at least %d members", leastCrowd)
	}

	var results table
	err := skep.useTwo(ctx, func(usual, large *relay) error { return measureCrowds(usual, large, members, &results) })
	if err == nil {
		err = skep.use(ctx, func(r *relay) error { return idleWithPeople(r, &results) })
	}
	return errors.Join(err, results.print(os.Stdout))
}

// useTwo is use for two relays at once.
func (t target) useTwo(ctx context.Context, f func(first, second *relay) error) error {
	return t.use(ctx, func(first *relay) error {
		return t.use(ctx, func(second *relay) error { return f(first, second) })
	})
}

// contender is one of the relays that take turns at some work.
type contender struct {
	*relay
	column string
	do     func(i int) error
}

// interleave measures the median time of each contender. They take turns at every call, so that
// whatever else the machine is doing falls on them alike.
func (t *table) interleave(name string, calls int, contenders ...contender) error {
	before := make([]usage, len(contenders))
	for n, c := range contenders {
		before[n] = c.usage()
	}

	times := make([][]time.Duration, len(contenders))
	for i := range calls {
		for n, c := range contenders {
			began := time.Now()
			if err := c.do(i); err != nil {
				return fmt.Errorf("%s, %s: %w", name, c.column, err)
			}
			times[n] = append(times[n], time.Since(began))
		}
	}

	for n, c := range contenders {
		after, took := c.usage(), median(times[n], cmp.Compare)
		t.add(c.column, sample{
			name: name, value: took.Seconds() * 1000, unit: "ms", cpu: after.cpu - before[n].cpu, memory: after.memory,
		})
	}
	return nil
}

// operator returns a client of the relay's control API.
func (r *relay) operator() (*control.Client, error) {
	defaults, err := config.Load(config.Sources{})
	if err != nil {
		return nil, err
	}
	return control.Connect(r.ctx, daemon.Options{Dir: r.dir, Config: defaults, Log: io.Discard})
}

// listen reads from a socket until it closes, as an app does. That also answers the relay's pings.
func (c *client) listen() {
	for {
		if _, err := c.read(); err != nil {
			return
		}
	}
}

// idleWithPeople watches a relay where 20 people are connected, and have fallen silent.
func idleWithPeople(r *relay, results *table) error {
	const people = 20
	t, err := r.team(people, 1)
	if err != nil {
		return err
	}

	listeners, err := t.listeners(people)
	if err != nil {
		return err
	}
	for _, c := range listeners {
		go c.listen()
	}

	if _, err := t.post(t.keys[0], "/events", t.message(t.keys[0], 0, time.Now())); err != nil {
		return err
	}

	samples := r.idle()
	operator, err := r.operator()
	if err != nil {
		return err
	}

	status, err := api.GetStatus.Call(r.ctx, operator, nil)
	if err != nil {
		return err
	}
	if status.Connections < people {
		return fmt.Errorf("only %d of %d people stayed connected", status.Connections, people)
	}

	column := fmt.Sprint(people, " people, not shared")
	if status.Shared {
		column = fmt.Sprint(people, " people, shared")
	}
	results.add(column, samples...)
	return nil
}

// idle watches a relay that has nothing to do, once it has finished what it was doing.
func (r *relay) idle() []sample {
	const settle, watch = 12 * time.Second, time.Minute
	time.Sleep(settle)
	before := r.usage()
	time.Sleep(watch)
	after := r.usage()

	cpu := after.cpu - before.cpu
	busy := float64(cpu) / float64(watch)
	return []sample{
		{name: "Idle CPU", unit: "% of a core", value: 100 * busy, cpu: cpu, memory: after.memory},
		{name: "Idle writes", unit: "bytes", value: float64(after.written - before.written), memory: after.memory},
	}
}
