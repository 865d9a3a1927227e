package query

import (
	"cmp"
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/history"
)

// ranked is how many of the latest matches are put in order of relevance. Older ones
// follow, the latest first, so a common word costs no more in a long history.
const ranked = 1000

// search answers a query with Text: the most mentions of its words first, then the newest.
func (r Reader) search(ctx context.Context, q history.Query) ([]history.Hit, error) {
	skip, most := q.Skip, q.Max
	if skip >= ranked || most == 0 {
		return r.find(ctx, q)
	}

	q.Skip, q.Max = 0, max(ranked, skip+most)
	hits, err := r.find(ctx, q)
	latest := hits[:min(len(hits), ranked)]
	scores := map[int64]int{}
	for _, hit := range latest {
		// A match is worth one even if its words are in an edit, or in an event too large to be here.
		scores[hit.Seq] = max(1, q.Text.Score(gjson.GetBytes(hit.Raw, "content").Str))
	}

	slices.SortFunc(latest, func(a, b history.Hit) int {
		return cmp.Or(cmp.Compare(scores[b.Seq], scores[a.Seq]), q.Compare(a, b))
	})

	return hits[min(len(hits), skip):min(len(hits), skip+most)], err
}
