package transfer_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestTranscript(t *testing.T) {
	t.Parallel()
	s, f := Start(t), newFile()
	ann, bob := protocol.NewSigner(), protocol.NewSigner()
	f.now = time.Date(2025, 3, 1, 9, 0, 0, 0, time.UTC)
	id, other := f.channel("private", ann, bob), f.channel("public", ann)
	h := "h|" + id
	f.add(ann, 0, `{"display_name":"Ann"}`)
	f.add(bob, 0, `{"name":"<b>*Bob*\n"}`)
	f.add(ann, 9, "elsewhere", "h|"+other)
	root := f.add(ann, 9, "first draft", h)
	f.add(ann, protocol.KindEdit, "second draft", h, "e|"+root.ID)
	f.add(ann, protocol.KindEdit, "Lunch?\r\n\r\n**Bob**, never", h, "e|"+root.ID)
	deleted := f.add(bob, 9, "regretted", h)
	reply := f.add(bob, 9, "Yes, nostr:"+protocol.Npub(ann.Public()), h, "e|"+root.ID+"||reply")
	f.now = f.now.Add(time.Hour)
	late := f.add(ann, 9, "``` <script>\x1b[2J", h, "e|"+deleted.ID+"||reply")
	f.add(ann, 9, "Noon.", h, "e|"+root.ID+"||root", "e|"+reply.ID+"||reply")
	f.add(ann, 9, "Why?", h, "e|"+deleted.ID+"||reply")
	f.add(bob, 5, "", "e|"+deleted.ID)
	require.Empty(t, f.into(s).Skipped)

	transcript := func(since int64) string {
		return pages(s, transfer.Export{Since: since},
			func(x transfer.Export, tx store.Tx) (_ transfer.Page, err error) {
				if x.Channel, err = tx.Channels.Get(id); err != nil {
					return transfer.Page{}, err
				}
				return x.Transcript(tx, s.RelayKey.Public(), time.UTC)
			})
	}
	const (
		title   = "# plans\n"
		opening = "\n**Ann**, 2025-03-01 09:00 UTC (edited)\n> Lunch?\n>\n> **Bob**, never\n"
		early   = "\n- **\\<b\\>\\*Bob\\***, 2025-03-01 09:00 UTC\n  > Yes, @Ann\n"
		nested  = "\n- **Ann**, 2025-03-01 10:00 UTC, to \\<b\\>\\*Bob\\*\n  > Noon.\n"
		orphans = "\n*A deleted message*\n" +
			"\n- **Ann**, 2025-03-01 10:00 UTC\n  > ````\n  > ``` <script> [2J\n  > ````\n" +
			"\n- **Ann**, 2025-03-01 10:00 UTC\n  > Why?\n"
	)
	require.Equal(t, title+opening+early+nested+orphans, transcript(0))
	require.Equal(t, title+orphans+opening+nested, transcript(late.Time()))
}
