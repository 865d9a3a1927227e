package query

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/base/search"
	"github.com/skep-relay/skep/relay/protocol"
)

// Query answers POST /query. Any refusal comes before the first event is emitted.
func (r Reader) Query(ctx context.Context, requests []Request, emit Emit) error {
	filters := Filters(requests)
	if err := r.checkGates(filters, errPGated); err != nil {
		return err
	}

	if searches := countSearches(filters); searches > 0 && searches < len(filters) {
		return badRequest(mixedSearch)
	}

	for _, request := range requests {
		if err := request.validate(); err != nil {
			return err
		}
	}

	if !slices.ContainsFunc(filters, asksForMoreThanPresence) {
		return r.presence(ctx, filters, emit)
	}

	release, err := r.answers.take(ctx, r.pass.Member())
	if err != nil {
		return err
	}
	defer release()

	slices.SortStableFunc(requests, func(a, b Request) int { return cmp.Compare(a.mode(), b.mode()) })
	found := map[string]bool{}
	for _, request := range requests {
		if err := r.answer(ctx, request, found, emit); err != nil {
			return err
		}
	}

	return r.guestRoster(ctx, filters, emit)
}

// answer emits the answer to one request. Found holds what earlier searches found,
// which is not sent twice; other modes repeat freely.
func (r Reader) answer(ctx context.Context, request Request, found map[string]bool, emit Emit) (err error) {
	var hits []history.Hit
	switch request.mode() {
	case windowMode:
		return r.window(ctx, request, emit)
	case feedMode:
		hits, err = r.feed(ctx, request)
	case threadMode:
		hits, err = r.find(ctx, request.threadQuery())
	case plainMode:
		return r.plain(ctx, request.pageQuery(protocol.MaxLimit, protocol.MaxLimit), emit)
	case searchMode:
		hits, err = r.search(ctx, request.searchQuery())
		hits = unseen(hits, found)
	}

	if err != nil {
		return err
	}

	_, err = r.send(ctx, hits, emit)
	return err
}

func (r Reader) plain(ctx context.Context, q history.Query, emit Emit) error {
	hits, err := r.find(ctx, q)
	if err != nil {
		return err
	}
	return r.sendLatest(ctx, q, hits, map[string]bool{}, emit)
}

func (r *Request) pageQuery(fallback, most int) history.Query {
	limit := r.LimitOr(fallback, most)
	return history.Query{
		Filter: r.Filter, AcceptedOrder: r.AcceptedOrder, After: r.before(), Max: limit,
		Skip: (max(r.Page, 1) - 1) * limit,
	}
}

// before returns the cursor of until and before_id, or nil.
func (r *Request) before() *history.Position {
	if r.BeforeID == nil || r.Until == nil {
		return nil
	}
	return &history.Position{Time: *r.Until, ID: *r.BeforeID}
}

func (r *Request) searchQuery() history.Query {
	q := r.pageQuery(100, 500)
	q.After, q.Text = nil, textOf(r.Filter)
	if r.SearchMode == "prefix" {
		q.Text = new(search.ParsePrefix(*r.Search))
	}
	return q
}

// threadQuery relies on each reply having an e tag for its root, as ingest demands.
func (r *Request) threadQuery() history.Query {
	q := history.Query{
		Filter: protocol.Filter{Tags: map[string][]string{"e": r.Tags["e"]}},
		Root:   r.Tags["e"][0], MaxDepth: *r.DepthLimit, Max: r.LimitOr(100, 500),
		Ascending: true, AcceptedOrder: r.AcceptedOrder,
	}
	if !protocol.IsID(q.Root) {
		q.Max = 0
	}

	if r.Cursor != nil {
		q.After = &history.Position{Time: *r.Cursor, ID: r.CursorID}
		if r.CursorID == "" { // past all of that second, in either order
			q.After.ID, q.AfterSeq = strings.Repeat("f", 64), math.MaxInt64
		}
	}

	return q
}

// feeds are the kinds in each of Buzz's feeds, and whether they must name the reader.
var feeds = map[string]struct {
	kinds []int
	toMe  bool
}{
	"mentions": {[]int{
		protocol.KindNote, protocol.KindMessage, protocol.KindMessageV2, protocol.KindForumPost,
		protocol.KindForumComment, protocol.KindPullRequest, protocol.KindPullRequestUpdate, protocol.KindIssue,
		protocol.KindStatusOpen, protocol.KindStatusMerged, protocol.KindStatusClosed, protocol.KindStatusDraft,
	}, true},
	"needs_action":   {[]int{protocol.KindApprovalRequested, protocol.KindMessageReminder}, true},
	"activity":       {activityKinds, false},
	"agent_activity": {activityKinds, false},
}

var activityKinds = []int{
	protocol.KindMessage, protocol.KindMessageV2, protocol.KindForumPost, protocol.KindJobRequest,
	protocol.KindJobProgress, protocol.KindJobResult,
}

func (r Reader) feed(ctx context.Context, request Request) (all []history.Hit, err error) {
	limit := request.LimitOr(20, 100)
	seen := map[string]bool{}
	asked := map[string]bool{}
	for _, name := range request.Feeds {
		feed, known := feeds[name]
		if !known || asked[name] || len(all) >= limit {
			continue
		}

		asked[name] = true
		filter := protocol.Filter{Kinds: feed.kinds, Since: request.Since}
		if feed.toMe {
			filter.Tags = map[string][]string{"p": {r.pass.Key}}
		}

		hits, err := r.find(ctx, history.Query{Filter: filter, AcceptedOrder: request.AcceptedOrder, Max: limit})
		if err != nil {
			return nil, err
		}

		all = append(all, unseen(hits, seen)...)
	}

	return all[:min(len(all), limit)], nil
}

func asksForMoreThanPresence(f protocol.Filter) bool {
	return len(f.Authors) == 0 || len(f.Kinds) != 1 ||
		names(f, protocol.KindPresence, protocol.KindPresenceSnapshot) == 0
}

// presence emits a relay-signed status for each of the filters' authors who has one.
func (r Reader) presence(ctx context.Context, filters []protocol.Filter, emit Emit) error {
	authors, err := r.knownAuthors(ctx, filters)
	if err != nil {
		return err
	}

	told := map[string]bool{}
	for _, key := range authors {
		status, present := r.hub.Presence(r.community, key)
		if !present || told[key] {
			continue
		}

		told[key] = true
		draft := protocol.Draft{Kind: protocol.KindPresence, Tags: protocol.Tags{{"p", key}}, Content: status}
		if err := r.say(draft, emit); err != nil {
			return err
		}
	}

	return nil
}

// say emits an event that the relay signs for this answer alone.
func (r Reader) say(draft protocol.Draft, emit Emit) error {
	return emit(r.env.RelayKey.Sign(draft, r.env.Clock.Now()).Raw)
}
