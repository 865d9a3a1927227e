package sqlstore

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/history"
)

func TestRecentKeepsTheLatestThatFit(t *testing.T) {
	r, raw := newRecent(), make([]byte, inlineBytes)
	const fit = recentBytes / (inlineBytes + recentWeight)
	hits := make([]history.Hit, 2*fit)
	for i := range hits {
		hits[i] = history.Hit{Seq: int64(i), Position: history.Position{ID: "id"}}
		hit := hits[i]
		hit.Raw = raw
		r.add(hit)
		r.add(hit)
	}
	require.Len(t, r.fill(hits[:fit]), fit)
	require.Empty(t, r.fill(hits[fit:]))
}
