package control

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
)

// Each call moves one step, so that a slow pipe holds neither a snapshot nor the relay open.
var transferRoutes = []route{
	{"POST /export", withBody(exportPage)},
	{"POST /import", withBody(importStep)},
}

// Selection is what to export. The zero value is every event.
type Selection struct {
	Channel string `json:"channel"` // an id or a name
	Since   int64  `json:"since"`
	// Format is "jsonl", the default, or "md" for a channel's transcript.
	Format string `json:"format"`
	// After is the "next" of the page before.
	After *transfer.Cursor `json:"after"`
}

// Export writes a selection to w, oldest first. If that had to leave out damaged events, it
// ends with an error that names them.
func (c *Client) Export(ctx context.Context, what Selection, w io.Writer) error {
	var damaged []string
	for {
		page, err := request[transfer.Page](ctx, c, http.MethodPost, "/export", what)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(w, page.Text); err != nil {
			return err
		}

		damaged = append(damaged, page.Damaged...)
		if what.After = page.Next; what.After == nil {
			break
		}
	}

	if len(damaged) > 0 {
		return fmt.Errorf("the export is whole but for these events, which are damaged; see \"skep doctor\":\n  %s",
			strings.Join(damaged, "\n  "))
	}
	return nil
}

func exportPage(c *call, in Selection) (any, error) {
	switch in.Format = cmp.Or(in.Format, "jsonl"); {
	case in.Format != "jsonl" && in.Format != "md":
		return nil, refuse(http.StatusBadRequest, "the format is jsonl or md, not %q", in.Format)
	case in.Format == "md" && in.Channel == "":
		return nil, refuse(http.StatusBadRequest, "a transcript is of one channel: name it")
	case in.After != nil && !protocol.IsID(in.After.ID):
		return nil, refuse(http.StatusBadRequest, `"after" must be the "next" of a page`)
	}
	x := transfer.Export{Since: in.Since, Now: c.Clock.Now().Unix(), After: in.After}
	page, err := c.read(func(tx store.Tx) (_ any, err error) {
		if in.Channel != "" {
			if x.Channel, err = findChannel(tx, in.Channel); err != nil {
				return nil, err
			}
		}
		if in.Format == "md" {
			return x.Transcript(tx, c.RelayKey.Public(), time.Local)
		}
		return x.Lines(tx)
	})
	if err != nil || in.After != nil {
		return page, err
	}
	return page, auditExport(c, x, in.Format)
}

// auditExport lets a full disk pass: an export may be the way off it.
func auditExport(c *call, x transfer.Export, format string) error {
	_, err := c.write(func(tx *ingest.Tx) (any, error) {
		object := tx.Community.UUID
		if x.Channel != nil {
			object = x.Channel.ID
		}
		tx.Audit("events_exported", object, audit.Fields{To: format})
		return nil, nil
	})
	if disk.IsFull(err) {
		return nil
	}
	return err
}

// Import takes one step of an import; a transfer.Importer makes them of a file.
func (c *Client) Import(ctx context.Context, step ingest.Import) ([]ingest.Outcome, error) {
	return request[[]ingest.Outcome](ctx, c, http.MethodPost, "/import", step)
}

func importStep(c *call, in ingest.Import) (any, error) {
	if in.Source != "" && !protocol.IsID(in.Source) || slices.Contains(in.Events, nil) {
		return nil, refuse(http.StatusBadRequest, `"source_key" must be a key in hex, and "events" a list of events`)
	}
	return c.Pipeline.Import(c.ctx, c.community.ID, in)
}
