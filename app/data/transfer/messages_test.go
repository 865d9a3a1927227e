package transfer_test

import (
	"encoding/csv"
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func exportAs(s *Server, format transfer.Format) string {
	return pages(s, transfer.Export{}, func(x transfer.Export, tx store.Tx) (transfer.Page, error) {
		return x.Page(tx, format, s.RelayKey.Public())
	})
}

func messagesOf(s *Server) (all []transfer.Message) {
	for line := range strings.Lines(exportAs(s, transfer.Messages)) {
		var m transfer.Message
		require.NoError(s.T, json.Unmarshal([]byte(line), &m))
		all = append(all, m)
	}
	return all
}

func rowsOf(s *Server) [][]string {
	text, marked := strings.CutPrefix(exportAs(s, transfer.CSV), "\uFEFF")
	require.True(s.T, marked)

	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(s.T, err)
	return rows
}

func TestMessagesHaveNamesThreadsEditsReactionsAndFiles(t *testing.T) {
	t.Parallel()
	s, f := Start(t), newFile()
	ann, bob := protocol.NewSigner(), protocol.NewSigner()
	f.now = time.Date(2025, 3, 1, 9, 0, 0, 0, time.UTC)
	id := f.channel("private", ann, bob)
	h := "h|" + id
	f.add(f.source, protocol.KindRoster, "", "member|"+ann.Public()+"|member", "member|"+bob.Public()+"|member")
	f.add(ann, 0, `{"name":"Ann"}`)
	f.add(bob, 0, `{"name":"Bob"}`)
	root := f.add(ann, 9, "draft", h, "imeta|url /media/old.txt")
	f.add(ann, protocol.KindEdit, "better", h, "e|"+root.ID)
	f.add(ann, protocol.KindEdit, "best", h, "e|"+root.ID,
		"imeta|url /media/ab.txt|x ab|size 3|m text/plain|filename a.txt")
	f.add(bob, 7, "👍", "e|"+root.ID)
	f.add(ann, 7, "", "e|"+root.ID)
	f.add(ann, 7, "👍", "e|"+root.ID)
	f.add(bob, 5, "", "e|"+f.add(bob, 7, "👎", "e|"+root.ID).ID)
	reply := f.add(bob, 9, "Yes", h, "e|"+root.ID+"||reply")
	f.add(ann, 9, "Good", h, "e|"+root.ID+"||root", "e|"+reply.ID+"||reply")
	f.add(bob, 9, "Past the limit of depth", h, "e|"+root.ID+"||reply", "answers|"+reply.ID)
	require.Empty(t, f.into(s).Skipped)

	client := s.Connect(ann)
	opened := client.Try(protocol.KindOpenDM, "", "p|"+bob.Public())
	client.Publish(9, "psst", "h|"+gjson.Get(opened.Text, "channel_id").Str)

	all := messagesOf(s)
	require.Len(t, all, 5)
	require.Equal(t, reply.ID, all[3].ReplyTo)
	first, nested, private := all[0], all[2], all[4]
	require.Equal(t, []string{"Ann", "plans", "best", "draft", "better"},
		[]string{first.Author, first.Channel, first.Content, first.Original, first.Edits[0].Content})
	require.Equal(t, []transfer.File{{Name: "a.txt", URL: "/media/ab.txt", SHA256: "ab", Type: "text/plain", Size: 3}},
		first.Files)
	require.Equal(t, []string{root.ID, reply.ID}, []string{nested.Thread, nested.ReplyTo})
	require.Equal(t, []any{true, "Ann, Bob", "psst"}, []any{private.DM, private.Channel, private.Content})

	require.Equal(t, []string{
		"2025-03-01T09:00:06Z", "plans", "Ann", "best", "👍 Bob, Ann; + Ann", "a.txt /media/ab.txt", "2", "draft",
		"false", root.ID, "", "", ann.Public(), id, strconv.FormatInt(first.Seq, 10),
	}, rowsOf(s)[1])

	transcript := pages(s, transfer.Export{}, func(x transfer.Export, tx store.Tx) (_ transfer.Page, err error) {
		if x.Channel, err = tx.Channels.Get(id); err != nil {
			return transfer.Page{}, err
		}
		return x.Page(tx, transfer.Markdown, s.RelayKey.Public())
	})
	require.Contains(t, transcript,
		"> best\n\nFiles: a.txt /media/ab.txt\n\nReactions: 👍 Bob, Ann; + Ann\n\n- **Bob**")
}

func TestRowsKeepTheirOrderAcrossPagesAndHoldNoFormula(t *testing.T) {
	t.Parallel()
	s, f, ann := Start(t), newFile(), protocol.NewSigner()
	h := "h|" + f.channel("public", ann)
	f.add(ann, 0, `{"name":"=Ann"}`)

	var want []string
	for text, cell := range map[string]string{
		"=1+1": "'=1+1", " \t+1": "' \t+1", "\r-1": "' -1", "@Bob": "'@Bob", "＝1": "'＝1",
		"a;=1\r\n-SUM(1)": "a;'=1\n'-SUM(1)", "a, \"b\"\n- c = d": "a, \"b\"\n- c = d",
	} {
		f.add(ann, 9, text, h)
		want = append(want, cell)
	}

	// These share a second, and fill more than a page.
	for i := range 20 {
		want = append(want, strconv.Itoa(i)+strings.Repeat(".", 60_000))
		f.add(ann, 9, want[len(want)-1], h)
		f.now = f.now.Add(-time.Second)
	}
	require.Empty(t, f.into(s).Skipped)

	var got []string
	for _, row := range rowsOf(s)[1:] {
		require.Equal(t, "'=Ann", row[2])
		got = append(got, row[3])
	}
	require.Equal(t, want, got)
}
