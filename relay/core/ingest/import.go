package ingest

import (
	"context"
	"errors"
	"net/http"
	"runtime"
	"strings"
	"sync"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// Import is a part of another relay's history, in the order in which to take it.
type Import struct {
	// Source is that relay's key, or "". Only what it signed counts as a relay's word.
	Source string `json:"source_key"`
	// Events holds all of a channel's lists or none, and one of each kind.
	Events []*protocol.Event `json:"events"`
	// Closed names the channels whose lists were skipped, which take no events.
	Closed []string `json:"closed"`
	// KeptIn has, by event id, the private channel in which the source kept an event about
	// a repository. Its tags may no longer lead there.
	KeptIn map[string]string `json:"kept_in"`
	// Cited has, by event id, the other channels that its readers needed access to in the source.
	Cited map[string][]string `json:"cited"`
}

// Outcome is what became of an imported event. It is zero if the event was taken.
type Outcome struct {
	Known   bool   `json:"known,omitempty"`   // it, or a later version, was here
	Skipped string `json:"skipped,omitempty"` // why it was not taken
}

// Import stores events that were accepted elsewhere, at any time, by authors who need no
// access now. None is delivered, and none starts a workflow. Each is a write of its own.
func (p *Pipeline) Import(ctx context.Context, id community.ID, in Import) ([]Outcome, error) {
	results := p.screenImport(in.Events)
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	var writes sync.WaitGroup
	for _, unit := range importUnits(in, results) {
		events := make([]*protocol.Event, len(unit))
		for i, at := range unit {
			events[i] = in.Events[at]
		}

		j := p.importJob(id, in, events)
		j.done = func(_ string, err error) {
			for _, at := range unit {
				results[at] = err
			}
			writes.Done()
		}

		writes.Add(1)
		p.enqueue(j)
	}

	writes.Wait()

	outcomes, taken := make([]Outcome, len(results)), 0
	for i, err := range results {
		if err == nil {
			taken++
		}
		if outcomes[i], err = outcomeOf(err); err != nil {
			return nil, err
		}
	}

	if taken == 0 {
		return outcomes, nil
	}

	return outcomes, p.Operate(context.WithoutCancel(ctx), id, func(tx *Tx) error {
		tx.Audit("events_imported", in.Source, audit.Fields{Count: int64(taken)})
		return nil
	})
}

// outcomeOf tells what became of one event from a failure that ends the import.
func outcomeOf(err error) (Outcome, error) {
	_, known := errors.AsType[repeat](err)
	switch refusal := protocol.AsRefusal(err); {
	case known:
		return Outcome{Known: true}, nil
	case refusal != nil && refusal.Status < http.StatusInternalServerError:
		return Outcome{Skipped: strings.TrimPrefix(refusal.Text, "invalid: ")}, nil
	}

	return Outcome{}, err
}

// screenImport makes the checks that need no database, on every core.
func (p *Pipeline) screenImport(events []*protocol.Event) []error {
	faults := make([]error, len(events))
	cores := runtime.GOMAXPROCS(0)
	var checks sync.WaitGroup
	for core := range cores {
		checks.Go(func() {
			for i := core; i < len(events); i += cores {
				faults[i] = p.screenImported(events[i])
			}
		})
	}

	checks.Wait()
	return faults
}

func (p *Pipeline) screenImported(e *protocol.Event) error {
	if err := e.Verify(); err != nil {
		return err
	}
	return p.checkImportBounds(e)
}

func (p *Pipeline) checkImportBounds(e *protocol.Event) error {
	switch d, _ := e.Slot(); {
	// A list is not stored, so its time does no harm. Buzz dates a busy one far ahead.
	case e.Time() > p.env.Clock.Now().Unix()+maxDrift && !IsList(e):
		return protocol.Invalid("it is dated in the future")
	case len(e.Content) > protocol.MaxContentBytes:
		return errTooLong(e)
	case len(d) > protocol.MaxSlotBytes:
		return errLongSlot(d)
	}

	return nil
}

// importUnits returns the positions of the events of each write: a channel's lists
// together, and any other event alone.
func importUnits(in Import, faults []error) (units [][]int) {
	byChannel := map[string]int{}
	for i, e := range in.Events {
		if faults[i] != nil {
			continue
		}

		if id := ListedChannel(e); id != "" && e.PubKey == in.Source {
			if unit, found := byChannel[id]; found {
				units[unit] = append(units[unit], i)
				continue
			}
			byChannel[id] = len(units)
		}

		units = append(units, []int{i})
	}

	return units
}

func (p *Pipeline) importJob(id community.ID, in Import, events []*protocol.Event) *job {
	e := events[0]
	if IsList(e) && e.PubKey == in.Source {
		return &job{community: id, actor: p.env.HostKey.Public(), run: func(tx *Tx) error {
			tx.Operator = true
			return tx.importLists(events)
		}}
	}

	row := p.importRow(e, in.Source, in.KeptIn[e.ID])
	return &job{community: id, actor: e.PubKey, plain: row.Command == nil, run: func(tx *Tx) error {
		return tx.importEvent(row, e, in)
	}}
}
