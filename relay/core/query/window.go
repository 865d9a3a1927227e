package query

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

// page is one window on a channel's timeline, read from one snapshot.
type page struct {
	hits  []history.Hit    // the rows, and then what refers to them
	notes []protocol.Draft // thread summaries, and last the bounds
}

// window emits a page of a channel's timeline with all that a client needs to draw it.
func (r Reader) window(ctx context.Context, request Request, emit Emit) error {
	var p page
	err := r.read(ctx, func(tx store.Tx) error { return r.fill(&p, tx, request) })
	if errors.Is(err, channel.ErrNoAccess) {
		return nil
	} else if err != nil {
		return err
	}

	if _, err := r.send(ctx, p.hits, emit); err != nil {
		return err
	}

	for _, note := range p.notes {
		if err := r.say(note, emit); err != nil {
			return err
		}
	}

	return nil
}

func (r Reader) fill(p *page, tx store.Tx, request Request) error {
	id := request.Tags["h"][0]
	limit := max(request.LimitOr(50, 200), 1)
	if _, err := channel.Access(tx.Channels, id, r.pass.Key); err != nil {
		return err
	}

	rows, err := tx.Events.Find(r.own(history.Query{
		Filter:   protocol.Tagged("h", id, request.Kinds...),
		Timeline: true, After: request.before(), Max: limit + 1,
		Ascending: request.Ascending, AcceptedOrder: request.AcceptedOrder,
	}))
	if err != nil {
		return err
	}

	var next *history.Position
	if len(rows) > limit {
		rows, next = rows[:limit], new(rows[limit-1].Position)
	}

	p.hits = rows
	if request.Aux {
		if err := r.addAux(p, tx.Events, request.AcceptedOrder); err != nil {
			return err
		}
	}

	for i := 0; request.Summaries && i < len(rows); i++ {
		summary, err := message.SummaryFor(tx.Threads, rows[i].ID, r.pass.Key, r.env.Clock.Now().Unix())
		if err != nil {
			return err
		}
		if summary.Replies > 0 {
			p.notes = append(p.notes, summary.Draft(rows[i].ID, id))
		}
	}

	p.notes = append(p.notes, bounds(id, request.before(), next))
	return nil
}

// addAux adds the reactions, edits and deletions of the rows, and then the deletions of those.
func (r Reader) addAux(p *page, events history.Store, acceptedOrder bool) (err error) {
	deletions := []int{protocol.KindDeletion, protocol.KindDeleteEvent}
	targets, seen := p.hits, map[string]bool{}
	for _, kinds := range [][]int{
		slices.Concat(deletions, []int{protocol.KindReaction, protocol.KindEdit}), deletions,
	} {
		ids := make([]string, len(targets))
		for i, target := range targets {
			ids[i] = target.ID
		}

		filter := protocol.Filter{Kinds: kinds, Tags: map[string][]string{"e": ids}}
		q := history.Query{Filter: filter, AcceptedOrder: acceptedOrder, Max: protocol.MaxLimit}
		if targets, err = events.Find(r.own(q)); err != nil {
			return err
		}

		targets = unseen(targets, seen)
		p.hits = append(p.hits, targets...)
	}

	return nil
}

// bounds returns kind 39006. Its d tag echoes the request's cursor, by which a client
// knows the answer for its own.
func bounds(channel string, from, next *history.Position) protocol.Draft {
	d := channel + ":head"
	if from != nil {
		d = fmt.Sprintf("%s:%d:%s", channel, from.Time, from.ID)
	}

	return protocol.Draft{
		Kind:    protocol.KindWindowBounds,
		Tags:    protocol.Tags{{"d", d}, {"h", channel}},
		Content: protocol.JSON(map[string]any{"has_more": next != nil, "next_cursor": next}),
	}
}
