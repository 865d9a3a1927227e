package storagetest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/base/search"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
)

// vocabulary has what engines are apt to stem, stop, split or take for syntax.
var vocabulary = []string{
	"run", "running", "Runs", "the", "a", "not", "NEAR", "café", "cafe", "Straße", "東京", "東", "🐝", "1.5", "15",
	"it's", "a_b", "50%", `c:\dir`, "x&y|!z:*", "(", "§", strings.Repeat("long", 40),
}

// checkSearch holds an engine to a model, so that all engines give the same answers.
func checkSearch(t *testing.T, db store.DB) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // the same cases in each run
	words := func(most int) string {
		list := make([]string, 1+random.IntN(most))
		for i := range list {
			list[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		return strings.Join(list, " ")
	}

	var entries []*history.Entry
	texts, author := map[int64]string{}, protocol.NewSigner()
	setText := func(tx store.Tx, e *history.Entry, text string) {
		texts[e.Seq] = text
		require.NoError(t, tx.Events.SetText(e, text))
	}

	index := func(tx store.Tx) error {
		last, err := tx.Events.Unindexed()
		_, indexErr := tx.Events.Index(last)
		return cmp.Or(err, indexErr)
	}

	write(t, db, func(tx store.Tx) error {
		for i := range 60 {
			e := &history.Entry{
				Record: protocol.Record{
					Event: author.Sign(protocol.Draft{Kind: protocol.KindNote, Content: fmt.Sprint(i)},
						time.Unix(1, 0)),
				},
			}

			_, err := tx.Events.Insert(e)
			require.NoError(t, err)
			setText(tx, e, words(8))
			entries = append(entries, e)
		}
		return index(tx)
	})

	write(t, db, func(tx store.Tx) error {
		setText(tx, entries[0], "")
		setText(tx, entries[1], words(8))
		setText(tx, entries[2], strings.Repeat("run ", 17_000)+"the cafe") // past the last position of a tsvector
		delete(texts, entries[3].Seq)
		return cmp.Or(tx.Events.Delete(entries[3]), index(tx))
	})

	queries := []search.Query{search.Parse(`"the cafe"`), search.Parse("-run"), search.Parse("-a or -the")}
	for range 100 {
		var text strings.Builder
		for range 1 + random.IntN(3) {
			fmt.Fprintf(&text, []string{"%s ", "-%s ", `"%s" `, `-"%s" `, "or %s "}[random.IntN(5)], words(2))
		}
		typed := []rune(words(2))
		queries = append(queries, search.Parse(text.String()),
			search.ParsePrefix(string(typed[:1+random.IntN(len(typed))])))
	}

	documents := map[int64][]string{}
	for seq, text := range texts {
		documents[seq] = search.Words(text)
	}

	read(t, db, func(tx store.Tx) {
		for _, query := range queries {
			var want, got []int64
			for _, e := range slices.Backward(entries) {
				if document, kept := documents[e.Seq]; kept && matches(query, document) {
					want = append(want, e.Seq)
				}
			}

			hits, err := tx.Events.Find(history.Query{Text: &query, Max: len(entries)})
			require.NoError(t, err)
			for _, hit := range hits {
				got = append(got, hit.Seq)
			}

			require.Equal(t, want, got, "%+v", query)
		}
	})
}

func matches(query search.Query, document []string) bool {
	return slices.ContainsFunc(query, func(terms []search.Term) bool {
		return !slices.ContainsFunc(terms, func(term search.Term) bool { return has(document, term) == term.Not })
	})
}

func has(document []string, term search.Term) bool {
	last := len(term.Words) - 1
	for i := range len(document) - last {
		end := document[i+last]
		if slices.Equal(document[i:i+last], term.Words[:last]) &&
			(end == term.Words[last] || term.Prefix && strings.HasPrefix(end, term.Words[last])) {
			return true
		}
	}

	return false
}
