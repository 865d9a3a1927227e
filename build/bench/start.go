package main

import (
	"time"

	"github.com/skep-relay/skep/app/control/api"
)

// measureStart measures the time from starting a full relay to its first OK.
func measureStart(r *relay, messages int) error {
	a, err := newArchive(r, messages)
	if err != nil {
		return err
	}

	if err := r.takeSnapshot(); err != nil {
		return err
	}

	const rounds = 5
	for range rounds {
		a.stop()
		if err := a.firstOK("Start to first OK"); err != nil {
			return err
		}

		if err := a.crash(); err != nil {
			return err
		}
		if err := a.firstOK("Start to first OK, after a crash"); err != nil {
			return err
		}
	}
	return nil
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
	if err := a.publishAs(a.keys[0], a.messages(a.keys[0], 5000)...); err != nil {
		return err
	}

	err := a.process.Process.Kill()
	a.stop()
	return err
}

func (a *archive) firstOK(name string) error {
	message := a.message(a.keys[0], 0)

	began := time.Now()
	if err := a.start(); err != nil {
		return err
	}
	if err := a.publishAs(a.keys[0], message); err != nil {
		return err
	}

	a.record(name, milliseconds(time.Since(began)), "ms", usage{})
	return nil
}
