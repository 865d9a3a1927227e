package control

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

func checkSelection(in api.Selection) error {
	switch {
	case !slices.Contains(transfer.Formats, in.Format):
		return refuse(http.StatusBadRequest, "the format is jsonl, messages, csv, md or zip, not %q", in.Format)
	case in.Format == transfer.Markdown && in.Channel == "":
		return refuse(http.StatusBadRequest, "a transcript is of one channel: name it")
	case in.Format == transfer.Markdown && in.Author != "":
		return refuse(http.StatusBadRequest, "a transcript has everyone's messages: for one author's, pick csv")
	case in.After != nil && !protocol.IsID(in.After.ID):
		return refuse(http.StatusBadRequest, `"after" must be the "next" of a page`)
	}

	return nil
}

// findSelection looks up what a selection names.
func findSelection(c *call, tx store.Tx, in api.Selection) (x transfer.Export, err error) {
	x = transfer.Export{Since: in.Since, Now: c.now.Unix(), After: in.After}
	if in.Channel != "" {
		if x.Channel, err = channel.Find(tx.Channels, in.Channel); err != nil {
			return x, err
		}
	}
	if in.Author == "" {
		return x, nil
	}

	key, err := findKey(c, tx, in.Author)
	if err != nil {
		return x, err
	}

	x.Authors, err = member.KeysOf(tx.Members, key)
	return x, err
}

func exportPage(c *call, in api.Selection) (transfer.Page, error) {
	in.Format = cmp.Or(in.Format, transfer.Events)
	if err := checkSelection(in); err != nil {
		return transfer.Page{}, err
	}
	if in.Format == transfer.Zip {
		return transfer.Page{}, refuse(http.StatusBadRequest, "a zip file has no pages: call %s", api.ExportAll.Path)
	}

	if in.After == nil {
		if err := updateLists(c); err != nil {
			return transfer.Page{}, err
		}
	}

	var x transfer.Export
	page, err := read(c, func(tx store.Tx) (_ transfer.Page, err error) {
		if x, err = findSelection(c, tx, in); err != nil {
			return transfer.Page{}, err
		}
		return x.Page(tx, in.Format, c.relayKey)
	})
	if err != nil {
		return page, err
	}
	if in.After != nil {
		return page, nil
	}

	return page, auditExport(c, x, in.Format)
}

func (r request) exportAll(in api.WholeExport) (api.Stream, error) {
	in.Format = in.ChosenFormat()
	if err := checkSelection(in.Selection); err != nil {
		return nil, err
	}

	// The relay is not kept open for this call, so only its keys, time and community are of use.
	c, err := withRelay(r, func(c *call, _ *daemon.Instance) (*call, error) {
		if in.From != "" {
			return c, nil
		}
		return c, updateLists(c)
	})
	if err != nil {
		return nil, err
	}

	return func(w io.Writer) error {
		if in.From == "" {
			return r.writeExport(w, c, in.Selection, r.relaySource(c), transfer.Erased{})
		}
		return r.exportSnapshot(w, c, in)
	}, nil
}

// relaySource reads the relay as it is now, and keeps it open only for each step.
func (r request) relaySource(c *call) transfer.Source {
	return transfer.Source{
		RelayKey: c.relayKey,
		Read: func(f func(store.Tx) error) error {
			return r.daemon.Use(func(relay *daemon.Instance) error {
				return relay.ExplainDamage(relay.DB.Read(c.ctx, c.community.ID, f))
			})
		},
		Open: func(file media.File) (content io.ReadCloser, _ error) {
			err := r.daemon.Use(func(relay *daemon.Instance) (err error) {
				content, err = relay.API.Files.OpenChecked(c.ctx, c.community, file)
				return err
			})
			return content, err
		},
	}
}

func (r request) exportSnapshot(w io.Writer, c *call, in api.WholeExport) error {
	snapshot, err := r.findSnapshot(in.From)
	if err != nil {
		return err
	}

	return r.daemon.ReadSnapshot(c.ctx, snapshot, func(db store.DB) error {
		id, err := communityIn(c.ctx, db, c.community.UUID)
		if err != nil {
			return err
		}

		present := r.relaySource(c)
		from := present
		from.Read = func(f func(store.Tx) error) error { return db.Read(c.ctx, id, f) }
		if snapshot.Whole {
			from.Open = func(file media.File) (io.ReadCloser, error) {
				return snapshot.OpenFile(c.community.UUID, file.SHA256)
			}
		}

		erased, err := erasedIn(from, present)
		if err != nil {
			return err
		}
		return r.writeExport(w, c, in.Selection, from, erased)
	})
}

func erasedIn(snapshot, present transfer.Source) (erased transfer.Erased, _ error) {
	err := snapshot.Read(func(then store.Tx) error {
		return present.Read(func(now store.Tx) (err error) {
			erased, err = transfer.ErasedIn(then, now, present.RelayKey)
			return err
		})
	})
	return erased, err
}

func communityIn(ctx context.Context, snapshot store.DB, uuid string) (community.ID, error) {
	all, err := store.Get(ctx, snapshot, 0, func(tx store.Tx) ([]community.Community, error) {
		return tx.Communities.All()
	})
	if err != nil {
		return 0, err
	}

	for _, c := range all {
		if c.UUID == uuid {
			return c.ID, nil
		}
	}
	return 0, refuse(http.StatusNotFound, "that copy lacks this community; if it is another relay, open it with --data")
}

func (r request) writeExport(w io.Writer, c *call, in api.Selection, from transfer.Source, erased transfer.Erased) error {
	var x transfer.Export
	err := from.Read(func(tx store.Tx) (err error) {
		x, err = findSelection(c, tx, in)
		return err
	})
	if err != nil {
		return err
	}

	err = r.daemon.Use(func(relay *daemon.Instance) error {
		return auditExport(newCall(c.ctx, relay, c.community), x, in.Format)
	})
	if err != nil {
		return err
	}

	x.Erased = erased
	damaged, err := x.Write(w, in.Format, from)
	if len(damaged) > 0 {
		return fmt.Errorf("these events or files are damaged, and cannot be exported; see \"skep doctor\":\n  %s",
			strings.Join(damaged, "\n  "))
	}
	return err
}

// updateLists comes first, since an import learns from the lists who is a member.
func updateLists(c *call) error { return writeIfRoom(c, (*ingest.Tx).UpdateLists) }

func auditExport(c *call, x transfer.Export, format transfer.Format) error {
	return writeIfRoom(c, func(tx *ingest.Tx) error {
		object := tx.Community.UUID
		switch {
		case x.Authors != nil:
			object = x.Authors[0]
		case x.Channel != nil:
			object = x.Channel.ID
		}

		tx.Audit("events_exported", object, audit.Fields{To: string(format)})
		return nil
	})
}

// writeIfRoom lets a full disk pass: an export may be the way off it.
func writeIfRoom(c *call, write func(*ingest.Tx) error) error {
	err := c.write(write)
	if disk.IsFull(err) {
		return nil
	}
	return err
}
