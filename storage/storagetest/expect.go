package storagetest

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
)

// many is more events than one statement looks up or inserts.
const many = 300

func checkExpect(t *testing.T, db store.DB) {
	key, signed := protocol.NewSigner(), 0
	sign := func(tags ...protocol.Tag) *protocol.Event {
		signed++
		tags = append(tags, protocol.Tag{"h", "hive"})
		draft := protocol.Draft{Kind: protocol.KindMessage, Tags: tags, Content: strconv.Itoa(signed)}
		return key.Sign(draft, time.Now())
	}
	insert := func(tx store.Tx, e *protocol.Event) bool {
		fresh, err := tx.Events.Insert(&history.Entry{Record: protocol.Record{Event: e}})
		require.NoError(t, err)
		return fresh
	}
	pointers := func(tx store.Tx, e *protocol.Event) []string {
		ids, err := tx.Events.Pointers(e.Names())
		require.NoError(t, err)
		return ids
	}

	quoted, answered, later := sign(), sign(), sign()
	quote, answer := sign(protocol.Tag{"q", quoted.ID}), sign(protocol.Tag{"e", answered.ID})
	write(t, db, func(tx store.Tx) error {
		require.True(t, insert(tx, quote))
		return nil
	})

	var coming []*protocol.Event
	for range many {
		coming = append(coming, sign())
	}
	coming = append(coming, quote, quoted, answered, answer, answer, later)

	write(t, db, func(tx store.Tx) error {
		require.NoError(t, tx.Events.Expect(coming))
		require.False(t, insert(tx, quote), "it was stored before")
		require.Equal(t, []string{quote.ID}, pointers(tx, quoted))

		require.Empty(t, pointers(tx, answered))
		require.True(t, insert(tx, answer))
		require.False(t, insert(tx, answer), "it was stored in this batch")
		require.Equal(t, []string{answer.ID}, pointers(tx, answered))

		for _, e := range coming[:many] {
			entry := &history.Entry{Record: protocol.Record{Event: e}}
			_, err := tx.Events.Insert(entry)
			require.NoError(t, err)
			require.NoError(t, tx.Events.SetText(entry, "first"))
			if e == coming[0] {
				require.NoError(t, tx.Events.SetText(entry, "edited"))
			}
		}
		return nil
	})

	batch := begin(t, db)
	tx := batch.In(community.First)
	require.NoError(t, tx.Events.Expect(coming))
	require.ErrorIs(t, batch.Atomically(func() error {
		require.True(t, insert(tx, later))
		return errRefused
	}), errRefused)
	require.True(t, insert(tx, later), "it was undone")
	require.NoError(t, batch.Step(func() error {
		require.True(t, insert(tx, answered))
		return nil
	}))
	require.ErrorIs(t, batch.Step(func() error {
		require.False(t, insert(tx, quote))
		return errRefused
	}), errRefused)
	require.NoError(t, batch.Commit(), "the rows before a refusal are not its own")

	read(t, db, func(tx store.Tx) {
		tagged, err := tx.Events.Count(history.Query{Filter: protocol.Filter{Tags: map[string][]string{"h": {"hive"}}}})
		require.NoError(t, err)
		require.Equal(t, many+4, tagged)

		for e, want := range map[*protocol.Event]bool{answer: true, later: true, quoted: false} {
			known, err := tx.Events.Known(e.ID)
			require.NoError(t, err)
			require.Equal(t, want, known)
		}
	})
}
