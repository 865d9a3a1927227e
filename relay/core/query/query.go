// Package query is the read path: history, search and counts for sockets, and the
// HTTP bridge's further modes. Each is a history.Query in the reader's name, so one
// rule of visibility serves them all, and applies before any limit.
package query

import (
	"context"
	"math"
	"slices"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/base/search"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Service answers reads.
type Service struct {
	env     *env.Env
	hub     *hub.Hub
	indexer Indexer
	scans   *turns
	answers *turns
}

// Indexer brings what lags behind the OK up to date: the search index, and the relay's long lists.
type Indexer interface {
	Index(ctx context.Context, id community.ID) error
	UpdateLists(ctx context.Context, id community.ID) error
}

// New returns a service that reads presence from the hub.
func New(e *env.Env, h *hub.Hub, indexer Indexer) *Service {
	return &Service{
		env: e, hub: h, indexer: indexer, scans: newTurns(1, MaxScans), answers: newTurns(MaxAnswers, math.MaxInt64),
	}
}

// Reader is an admitted key's view of a community.
type Reader struct {
	*Service
	community community.ID
	pass      member.Pass
}

// Reader returns the view that a pass gives.
func (s *Service) Reader(id community.ID, pass member.Pass) Reader {
	return Reader{Service: s, community: id, pass: pass}
}

// Emit takes one event's JSON. It may block, since no connection to the database
// is held meanwhile; an error ends the answer.
type Emit func(raw []byte) error

// read runs f in the reader's turn.
func (r Reader) read(ctx context.Context, f func(store.Tx) error) error {
	release, err := r.scans.take(ctx, r.pass.Member())
	if err != nil {
		return err
	}
	defer release()
	return r.env.DB.Read(ctx, r.community, f)
}

// ask runs f on the reader's own form of a query.
func (r Reader) ask(ctx context.Context, q history.Query, f func(history.Store, history.Query) error) error {
	err := r.catchUp(ctx, q)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil { // On a full disk it stays behind, and reads must go on.
		r.env.Log.Warn("answering without the latest changes", "error", err)
	}

	return r.read(ctx, func(tx store.Tx) error { return f(tx.Events, r.own(q)) })
}

// catchUp waits for what a query needs, of that which lags behind the OK.
func (r Reader) catchUp(ctx context.Context, q history.Query) error {
	isList := func(kind int) bool { return kind == protocol.KindRoster || kind == protocol.KindChannelMembers }

	switch {
	case q.Text != nil:
		return r.indexer.Index(ctx, r.community)
	case q.Filter.IDs != nil:
		return nil
	case q.Filter.Kinds == nil, slices.ContainsFunc(q.Filter.Kinds, isList):
		return r.indexer.UpdateLists(ctx, r.community)
	}
	return nil
}

func (r Reader) own(q history.Query) history.Query {
	q.Reader, q.Now = r.pass.Key, r.env.Clock.Now().Unix()
	return q
}

func (r Reader) find(ctx context.Context, q history.Query) (hits []history.Hit, err error) {
	if q.Max == 0 {
		return nil, nil
	}

	err = r.ask(ctx, q, func(events history.Store, q history.Query) error {
		hits, err = events.Find(q)
		return err
	})

	return hits, err
}

// History emits the stored events of a REQ that CheckSubscription has passed: filter
// by filter, each the newest first, without repeats.
func (r Reader) History(ctx context.Context, filters []protocol.Filter, emit Emit) error {
	release, err := r.answers.take(ctx, r.pass.Member())
	if err != nil {
		return err
	}
	defer release()

	seen := map[string]bool{}
	for _, f := range filters {
		find := r.find
		q := history.Query{Filter: f, Text: textOf(f), Max: f.LimitOr(protocol.MaxLimit, protocol.MaxLimit)}
		if q.Text != nil {
			find = r.search
		}

		hits, err := find(ctx, q)
		if err != nil {
			return err
		}
		if len(filters) > 1 {
			hits = unseen(hits, seen)
		}

		if err := r.sendLatest(ctx, q, hits, seen, emit); err != nil {
			return err
		}
	}

	return r.guestRoster(ctx, filters, emit)
}

// Count returns the sum of each filter's matches, as Buzz does: an event that two
// filters match counts twice.
func (r Reader) Count(ctx context.Context, filters []protocol.Filter) (int, error) {
	if err := r.checkGates(filters, errPGated); err != nil {
		return 0, err
	}

	total := 0
	for _, f := range filters {
		err := r.ask(ctx, history.Query{Filter: f, Text: textOf(f)}, func(events history.Store, q history.Query) error {
			n, err := events.Count(q)
			total += n
			return err
		})
		if err != nil {
			return 0, err
		}
	}

	return total, nil
}

func textOf(f protocol.Filter) *search.Query {
	if f.Search == nil {
		return nil
	}
	return new(search.Parse(*f.Search))
}
