package control

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// Each call moves one step, so that a slow pipe holds neither a snapshot nor the relay open.
var transferRoutes = []route{
	answers(api.Export, exportPage),
	uses(api.Import, pipelineOf, importStep),
}

func pipelineOf(_ *call, relay *daemon.Instance) *ingest.Pipeline { return relay.Pipeline }

func checkSelection(in api.Selection) error {
	switch {
	case in.Format != "jsonl" && in.Format != "md":
		return refuse(http.StatusBadRequest, "the format is jsonl or md, not %q", in.Format)
	case in.Format == "md" && in.Channel == "":
		return refuse(http.StatusBadRequest, "a transcript is of one channel: name it")
	case in.After != nil && !protocol.IsID(in.After.ID):
		return refuse(http.StatusBadRequest, `"after" must be the "next" of a page`)
	}

	return nil
}

func exportPage(c *call, in api.Selection) (transfer.Page, error) {
	in.Format = cmp.Or(in.Format, "jsonl")
	if err := checkSelection(in); err != nil {
		return transfer.Page{}, err
	}

	x := transfer.Export{Since: in.Since, Now: c.now.Unix(), After: in.After}
	page, err := read(c, func(tx store.Tx) (_ transfer.Page, err error) {
		if in.Channel != "" {
			if x.Channel, err = channel.Find(tx.Channels, in.Channel); err != nil {
				return transfer.Page{}, err
			}
		}
		if in.Format == "md" {
			return x.Transcript(tx, c.relayKey, time.Local)
		}
		return x.Lines(tx)
	})
	if err != nil {
		return page, err
	}
	if in.After != nil {
		return page, nil
	}

	return page, auditExport(c, x, in.Format)
}

// auditExport lets a full disk pass: an export may be the way off it.
func auditExport(c *call, x transfer.Export, format string) error {
	err := c.write(func(tx *ingest.Tx) error {
		object := tx.Community.UUID
		if x.Channel != nil {
			object = x.Channel.ID
		}
		tx.Audit("events_exported", object, audit.Fields{To: format})
		return nil
	})
	if disk.IsFull(err) {
		return nil
	}

	return err
}

func importStep(c *call, pipeline *ingest.Pipeline, in ingest.Import) ([]ingest.Outcome, error) {
	if in.Source != "" && !protocol.IsID(in.Source) || slices.Contains(in.Events, nil) {
		return nil, refuse(http.StatusBadRequest, `"source_key" must be a key in hex, and "events" a list of events`)
	}

	return pipeline.Import(c.ctx, c.community.ID, in)
}
