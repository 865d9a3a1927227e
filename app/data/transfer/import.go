package transfer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
)

// A step of an import or an export ends at whichever of these it reaches first.
const (
	stepEvents = 500
	stepBytes  = 1 << 20
)

// Report is what an import did with each line that is not blank.
type Report struct {
	Imported int    `json:"imported"`
	Known    int    `json:"known"` // here already, or replaced by a later version
	Skipped  []Skip `json:"skipped"`
}

// Skip is a line that was not imported.
type Skip struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// Importer hands a file's events to a relay, each after those that it rests on.
type Importer struct {
	Source   string // the key of the relay that they come from, or ""
	Dir      string // where a copy of the file is kept meanwhile
	Send     func(context.Context, ingest.Import) ([]ingest.Outcome, error)
	Progress func(done, total int) // may be nil
}

// Import reads a file, in any order, and imports it. Memory grows with the number of
// its lines, not with their length.
func (im Importer) Import(ctx context.Context, r io.Reader) (Report, error) {
	spool, err := newSpool(im.Dir)
	if err != nil {
		return Report{}, err
	}
	defer spool.close()

	run := &importing{
		Importer: im, ctx: ctx, report: Report{Skipped: []Skip{}},
		reasons: map[string]string{}, keptIn: map[int]string{}, cited: map[int][]string{},
	}

	p := newPlan(spool, im.Source)
	err = eachLine(r, func(number int, line parsed, fault error) error {
		run.total++
		if fault != nil {
			run.skip(number, fault.Error())
			return ctx.Err()
		}
		if line.keptIn != "" {
			run.keptIn[number] = line.keptIn
		}
		if line.cited != nil {
			run.cited[number] = line.cited
		}
		return cmp.Or(ctx.Err(), p.add(number, line.event))
	})
	if err == nil {
		run.report.Known = p.outdated
		err = p.walk(run.add)
	}
	if err == nil {
		err = run.flush()
	}
	slices.SortFunc(run.report.Skipped, func(a, b Skip) int { return a.Line - b.Line })
	return run.report, err
}

// importing is one import under way.
type importing struct {
	Importer
	ctx     context.Context
	report  Report
	total   int
	reasons map[string]string // one copy of each
	keptIn  map[int]string    // by line
	cited   map[int][]string  // likewise
	closed  []string

	// The step that is being filled.
	events []*protocol.Event
	lines  []int
	size   int
}

func (run *importing) skip(line int, reason string) {
	if run.reasons[reason] == "" {
		run.reasons[reason] = reason
	}
	run.report.Skipped = append(run.report.Skipped, Skip{line, run.reasons[reason]})
}

func (run *importing) add(line int, e *protocol.Event) error {
	if n := len(run.events); n > 0 && run.endsStep(run.events[n-1], e) {
		if err := run.flush(); err != nil {
			return err
		}
	}

	run.events = append(run.events, e)
	run.lines = append(run.lines, line)
	run.size += len(e.Raw)
	return nil
}

// endsStep keeps a channel's lists together, and learns what became of all lists before
// it sends anything that is in a channel.
func (run *importing) endsStep(last, next *protocol.Event) bool {
	if id := run.listedChannel(last); id != "" && id == run.listedChannel(next) && last.Kind != next.Kind {
		return false
	}
	full := len(run.events) >= stepEvents || run.size+len(next.Raw) > stepBytes
	return full || ingest.IsList(last) && !ingest.IsList(next)
}

func (run *importing) listedChannel(e *protocol.Event) string {
	if e.PubKey != run.Source {
		return ""
	}
	return ingest.ListedChannel(e)
}

func (run *importing) flush() error {
	step := ingest.Import{
		Source: run.Source, Events: run.events, Closed: run.closed,
		KeptIn: map[string]string{}, Cited: map[string][]string{},
	}

	for i, e := range run.events {
		if id := run.keptIn[run.lines[i]]; id != "" {
			step.KeptIn[e.ID] = id
		}
		if ids := run.cited[run.lines[i]]; ids != nil {
			step.Cited[e.ID] = ids
		}
	}

	outcomes, err := run.Send(run.ctx, step)
	if err != nil {
		return err
	}
	if len(outcomes) != len(run.events) {
		return fmt.Errorf("the relay answered for %d of %d events", len(outcomes), len(run.events))
	}

	for i, outcome := range outcomes {
		switch e := run.events[i]; {
		case outcome.Known:
			run.report.Known++
		case outcome.Skipped == "":
			run.report.Imported++
		default:
			run.skip(run.lines[i], outcome.Skipped)
			if id := protocol.ChannelID(run.listedChannel(e)); id != "" && e.Verify() == nil {
				run.closed = append(run.closed, id)
			}
		}
	}

	run.events, run.lines, run.size = nil, nil, 0
	if run.Progress != nil {
		run.Progress(run.report.Imported+run.report.Known+len(run.report.Skipped), run.total)
	}
	return nil
}
