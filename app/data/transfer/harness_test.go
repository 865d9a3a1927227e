package transfer_test

import (
	"context"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// pages joins all pages of an export.
func pages(s *Server, x transfer.Export, page func(transfer.Export, store.Tx) (transfer.Page, error)) string {
	var text strings.Builder
	x.Now = s.Clock.Now().Unix()
	for more := true; more; more = x.After != nil {
		s.Read(func(tx store.Tx) error {
			p, err := page(x, tx)
			text.WriteString(p.Text)
			x.After = p.Next
			return err
		})
	}
	return text.String()
}

func export(s *Server) string { return pages(s, transfer.Export{}, transfer.Export.Lines) }

func load(s *Server, source, text string) transfer.Report {
	s.T.Helper()
	report, err := transfer.Importer{
		Source: source, Dir: s.T.TempDir(),
		Send: func(ctx context.Context, step ingest.Import) ([]ingest.Outcome, error) {
			return s.Pipeline.Import(ctx, s.Community, step)
		},
	}.Import(s.T.Context(), strings.NewReader(text))
	require.NoError(s.T, err)
	return report
}

func move(from, to *Server) transfer.Report { return load(to, from.RelayKey.Public(), export(from)) }

func reasons(report transfer.Report) map[int]string {
	byLine := map[int]string{}
	for _, skip := range report.Skipped {
		byLine[skip.Line] = skip.Reason
	}
	return byLine
}

// file is an export that a test writes itself, a year ago and a second to a line.
type file struct {
	source *protocol.Signer
	now    time.Time
	lines  []string
}

func newFile() *file {
	return &file{source: protocol.NewSigner(), now: time.Now().AddDate(-1, 0, 0)}
}

func (f *file) add(key *protocol.Signer, kind int, content string, tags ...string) *protocol.Event {
	f.now = f.now.Add(time.Second)
	e := key.Sign(Draft(kind, content, tags...), f.now)
	f.lines = append(f.lines, string(e.Raw))
	return e
}

// line returns the number of the last line.
func (f *file) line() int { return len(f.lines) }

// describe adds a channel's lists, signed by a key. The first member owns it.
func (f *file) describe(key *protocol.Signer, id, visibility string, members ...*protocol.Signer) {
	f.add(key, protocol.KindChannelMetadata, "", "d|"+id, "name|plans", visibility, "t|stream")
	tags, role := []string{"d|" + id}, "owner"
	for _, m := range members {
		tags, role = append(tags, "p|"+m.Public()+"||"+role), "member"
	}
	f.add(key, protocol.KindChannelMembers, "", tags...)
}

func (f *file) channel(visibility string, members ...*protocol.Signer) string {
	id := uuid.NewString()
	f.describe(f.source, id, visibility, members...)
	return id
}

func (f *file) into(s *Server) transfer.Report {
	s.T.Helper()
	return load(s, f.source.Public(), strings.Join(f.lines, "\n"))
}

func said(c *Client, channel string) []string {
	return Contents(c.Query(F{"kinds": L{9}, "#h": L{channel, uuid.NewString()}}))
}
