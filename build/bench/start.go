package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/skep-relay/skep/app/control/api"
)

// measureStart measures the time from starting a full relay to its first OK.
func measureStart(ctx context.Context, skep target, messages int) error {
	const rounds = 5
	var results table

	err := skep.use(ctx, func(r *relay) error {
		a, err := newArchive(r, messages)
		if err != nil {
			return err
		}

		if err := r.takeSnapshot(); err != nil {
			return err
		}

		column := fmt.Sprint(messages, " messages")
		for range rounds {
			a.stop()
			if err := a.firstOK("Start to first OK", column, &results); err != nil {
				return err
			}

			if err := a.crash(); err != nil {
				return err
			}
			if err := a.firstOK("Start to first OK, after a crash", column, &results); err != nil {
				return err
			}
		}
		return nil
	})
	return errors.Join(err, results.print(os.Stdout))
}

// takeSnapshot sees to it that the daily one is not due, or each start would begin it anew.
func (r *relay) takeSnapshot() error {
	operator, err := r.operator()
	if err != nil {
		return err
	}
	return api.TakeSnapshot.Do(r.ctx, operator, nil)
}

// crash kills the relay just after a burst of messages, which are then in its log and not yet indexed.
func (a *archive) crash() error {
	c, err := a.dial(a.keys[0])
	if err != nil {
		return err
	}
	if err := c.publish(a.messages(c.key, 5000)...); err != nil {
		return err
	}

	err = a.process.Process.Kill()
	a.stop()
	return err
}

func (a *archive) firstOK(name, column string, results *table) error {
	message := a.message(a.keys[0], 0, time.Now())

	began := time.Now()
	if err := a.start(); err != nil {
		return err
	}
	c, err := a.dial(a.keys[0])
	if err != nil {
		return err
	}
	if err := c.publish(message); err != nil {
		return err
	}

	took, used := time.Since(began), a.usage()
	results.add(column, sample{
		name: name, value: took.Seconds() * 1000, unit: "ms", cpu: used.cpu, memory: used.memory,
	})
	return nil
}
