package main

import (
	"context"
	"fmt"
	"time"

	"github.com/skep-relay/skep/app/control/api"
)

// measureLaptop measures what the owner of a laptop feels: writes on top of what has piled up,
// the console of a large team, and a relay that has nothing to do.
func measureLaptop(ctx context.Context, skep target, members int) error {
	if members < leastCrowd {
		return fmt.Errorf("-laptop needs at least %d members", leastCrowd)
	}

	err := skep.useTwo(ctx, func(usual, large *relay) error { return measureCrowds(usual, large, members) })
	if err != nil {
		return err
	}
	return skep.use(ctx, idleWithPeople)
}

// idleWithPeople watches a relay where 20 people are connected, and have fallen silent.
func idleWithPeople(r *relay) error {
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

	if _, err := t.post(t.keys[0], "/events", t.message(t.keys[0], 0)); err != nil {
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
	const finishing, watch = 12 * time.Second, time.Minute
	time.Sleep(finishing)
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
