package transfer_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// quoted returns what is said in a channel's transcript.
func quoted(s *Server, channel string) (texts []string) {
	text := pages(s, transfer.Export{}, func(x transfer.Export, tx store.Tx) (_ transfer.Page, err error) {
		if x.Channel, err = tx.Channels.Get(channel); err != nil {
			return transfer.Page{}, err
		}
		return x.Transcript(tx, s.RelayKey.Public(), time.UTC)
	})

	for _, match := range regexp.MustCompile(`> (.*)`).FindAllStringSubmatch(text, -1) {
		texts = append(texts, match[1])
	}
	return texts
}

func TestMessagesOfOneSecondKeepTheirOrderThroughAMove(t *testing.T) {
	t.Parallel()
	from, to := Start(t), Start(t)
	ann := from.Member()
	c := from.Connect(ann)
	id := c.CreateChannel("open")
	h := "h|" + id

	c.Publish(9, "1", h)
	from.Connect(from.Member()).Publish(protocol.KindJoinChannel, "", h)
	c.Publish(protocol.KindDeleteEvent, "", h, "e|"+c.Publish(9, "regretted", h).ID)
	edited := c.Publish(9, "draft", h)
	for text := range strings.FieldsSeq("a b c d 2") {
		c.Publish(protocol.KindEdit, text, h, "e|"+edited.ID)
	}

	// An import has to take this root ahead of its turn.
	root := c.Publish(9, "3", h)
	slow := ann.Sign(Draft(9, "4", h, "e|"+root.ID+"||reply"), from.Now().Add(-time.Minute))
	require.Equal(t, Accepted, c.Submit(slow))
	for text := range strings.FieldsSeq("5 6 7 8 9") {
		c.Publish(9, text, h, "e|"+root.ID+"||reply")
	}

	// These fill more than a page of the export.
	want := strings.Fields("1 2 3 4 5 6 7 8 9")
	from.Operate(func(tx *ingest.Tx) (err error) {
		for n := 10; n <= 510; n++ {
			want = append(want, fmt.Sprint(n))
			_, _, err = tx.AsRelay(Draft(9, fmt.Sprint(n), h))
			if err != nil {
				return err
			}
		}
		return err
	})
	require.Equal(t, want, quoted(from, id))

	move(from, to)
	require.Equal(t, want, quoted(to, id))

	rows := F{"kinds": L{9, protocol.KindSystemMessage}, "#h": L{id}, "accepted_order": true}
	require.Equal(t, Contents(from.Query(ann, rows)), Contents(to.Query(ann, rows)),
		"system messages keep their places")
}
