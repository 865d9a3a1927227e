package slack

import (
	"cmp"
	"context"
	"io"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/feature/imported"
)

// Importer brings exports into one community. Nothing that it stores is delivered, so nothing starts
// a workflow or a push. If it is stopped, the next import goes on from there.
type Importer struct {
	Env       *env.Env
	Pipeline  *ingest.Pipeline
	Community *community.Community
	// Preview only reads and counts.
	Preview bool
	// Progress hears how many bytes of messages have been read, and of how many.
	Progress func(done, total int64)
}

// importing is one import under way. One goroutine reads and signs a step while the writer stores
// the one before.
type importing struct {
	Importer
	ctx     context.Context
	now     time.Time
	archive *archive
	done    int64
	report  Report

	seed         imported.Seed
	people       map[string]*person // by Slack's id
	channelNames map[string]string  // likewise
	botNames     map[string]string
	channels     []imported.Channel
	retention    erasure.Retention

	writer *errgroup.Group
	stored Report // only the writer touches it
}

// Import takes the zip of an export.
func (im Importer) Import(ctx context.Context, zipped io.ReaderAt, size int64) (Report, error) {
	a, err := openArchive(zipped, size)
	if err != nil {
		return Report{}, err
	}

	run := &importing{
		Importer: im, now: im.Env.Clock.Now(), archive: a, report: Report{Skipped: []string{}},
		people: map[string]*person{}, channelNames: map[string]string{}, botNames: map[string]string{},
	}
	run.writer, run.ctx = errgroup.WithContext(ctx)
	run.writer.SetLimit(1)

	err = run.importAll()
	err = cmp.Or(run.writer.Wait(), err) // The writer's failure is why the reader stopped.
	run.report.addStored(run.stored)

	return run.report, cmp.Or(err, run.audit(context.WithoutCancel(ctx)))
}

// importAll reads all lists before it changes anything.
func (run *importing) importAll() error {
	err := run.read(func(tx store.Tx) (err error) {
		if run.seed, err = imported.SeedOf(tx.Imports, run.Env.RelayKey, run.Community.UUID); err != nil {
			return err
		}
		if run.retention, err = tx.Erasures.Retention(); err != nil {
			return err
		}
		run.channels, err = tx.Imports.Channels()
		return err
	})
	if err != nil {
		return err
	}

	people, err := run.readPeople()
	if err != nil {
		return err
	}
	conversations, err := run.readConversations()
	if err != nil {
		return err
	}

	if err := run.write(func(tx *ingest.Tx) error { return tx.Imports.PutSeed(run.seed) }); err != nil {
		return err
	}
	if err := run.addAccounts(people); err != nil {
		return err
	}

	for _, c := range conversations {
		if err := run.importConversation(c); err != nil {
			return err
		}
	}
	return nil
}

func (run *importing) importConversation(c *conversation) error {
	if c.isDM() && len(c.members) == 0 {
		run.report.skip("the DM " + c.id + ": the export does not say whose it is")
		return nil
	}

	id, open, err := run.place(c)
	if !open {
		return err
	}

	t := &transcript{importing: run, conversation: c, channel: id, authors: map[string]bool{}}
	return t.importDays()
}

func (run *importing) advance(bytes int64) error {
	run.done += bytes
	run.Progress(run.done, run.archive.size)
	return run.ctx.Err()
}

func (run *importing) read(f func(store.Tx) error) error {
	return run.Env.DB.Read(run.ctx, run.Community.ID, f)
}

// write does nothing in a preview.
func (run *importing) write(f func(*ingest.Tx) error) error {
	if run.Preview {
		return nil
	}
	return run.Pipeline.Operate(run.ctx, run.Community.ID, f)
}

func (run *importing) audit(ctx context.Context) error {
	events := run.stored.Messages + run.stored.Reactions + run.stored.Pins + run.stored.Edits
	if events == 0 {
		return nil
	}

	return run.Pipeline.Operate(ctx, run.Community.ID, func(tx *ingest.Tx) error {
		tx.Audit("slack_imported", tx.Community.UUID, audit.Fields{Count: int64(events)})
		return nil
	})
}
