package daemon

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/protocol"
)

// Export is a selection from one community. It keeps the relay open only for each step, so that a
// slow reader holds nothing up.
type Export struct {
	transfer.Selection
	community *community.Community
	hostKey   string
	present   transfer.Source // the relay as it is

	ctx    context.Context
	daemon *Daemon
}

// NewExport returns an export whose work ends with ctx. Its methods must not be called within Use.
func (in *Instance) NewExport(ctx context.Context, of *community.Community, what transfer.Selection) Export {
	d := in.daemon
	present := transfer.Source{
		RelayKey: in.RelayKey.Public(),
		Read: func(f func(store.Tx) error) error {
			return d.Use(func(in *Instance) error { return in.ExplainDamage(in.DB.Read(ctx, of.ID, f)) })
		},
		Open: func(file media.File) (content io.ReadCloser, _ error) {
			err := d.Use(func(in *Instance) (err error) {
				content, err = in.API.Files.OpenChecked(ctx, of, file)
				return err
			})
			return content, err
		},
	}
	return Export{Selection: what, community: of, hostKey: in.HostKey.Public(), present: present, ctx: ctx, daemon: d}
}

// Page returns the page that follows After.
func (e Export) Page() (page transfer.Page, _ error) {
	starts := e.After == nil
	if starts {
		if err := e.updateLists(); err != nil {
			return page, err
		}
	}

	x, err := e.find(e.present, starts)
	if err != nil {
		return page, err
	}

	err = e.present.Read(func(tx store.Tx) (err error) {
		page, err = x.Page(tx, e.Format, e.present.RelayKey)
		return err
	})
	return page, err
}

// Write writes all of it, from the snapshot with a name, or with "" from the relay as it is.
func (e Export) Write(w io.Writer, snapshotName string) error {
	if snapshotName == "" {
		if err := e.updateLists(); err != nil {
			return err
		}
		return e.write(w, e.present, transfer.Erased{})
	}

	snapshot, err := e.daemon.FindSnapshot(snapshotName)
	if err != nil {
		return err
	}

	return e.daemon.readSnapshot(e.ctx, snapshot, func(db store.DB) error {
		id, err := communityIn(e.ctx, db, e.community.UUID)
		if err != nil {
			return err
		}

		from := e.present
		from.Read = func(f func(store.Tx) error) error { return db.Read(e.ctx, id, f) }
		if snapshot.Whole {
			from.Open = func(file media.File) (io.ReadCloser, error) {
				return snapshot.OpenFile(e.community.UUID, file.SHA256)
			}
		}

		erased, err := erasedIn(from, e.present)
		if err != nil {
			return err
		}
		return e.write(w, from, erased)
	})
}

// find looks up what the selection names in a source. If the export starts here, it is audited.
func (e Export) find(from transfer.Source, starts bool) (x transfer.Export, _ error) {
	err := from.Read(func(tx store.Tx) (err error) {
		x, err = e.Find(tx, e.hostKey, e.daemon.Clock.Now())
		return err
	})
	if err != nil {
		return x, err
	}
	if !starts {
		return x, nil
	}

	object := e.community.UUID
	switch {
	case x.Authors != nil:
		object = x.Authors[0]
	case x.Channel != nil:
		object = x.Channel.ID
	}

	return x, e.record(func(in *Instance) error {
		return in.audit(e.ctx, e.community.ID, "events_exported", object, audit.Fields{To: string(e.Format)})
	})
}

// updateLists signs the long lists that wait, from which an import learns who is a member.
func (e Export) updateLists() error {
	return e.record(func(in *Instance) error { return in.Pipeline.UpdateLists(e.ctx, e.community.ID) })
}

// record makes a write that goes with an export, unless the disk is full.
func (e Export) record(write func(*Instance) error) error {
	return e.daemon.Use(func(in *Instance) error {
		err := write(in)
		if disk.IsFull(err) { // An export may be the way off it.
			return nil
		}
		return in.ExplainDamage(err)
	})
}

func (e Export) write(w io.Writer, from transfer.Source, erased transfer.Erased) error {
	x, err := e.find(from, true)
	if err != nil {
		return err
	}

	x.Erased = erased
	damaged, err := x.Write(w, e.Format, from)
	if len(damaged) > 0 {
		return fmt.Errorf("these events or files are damaged, and cannot be exported; see \"skep doctor\":\n  %s",
			strings.Join(damaged, "\n  "))
	}
	return err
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
	all, err := store.Communities(ctx, snapshot)
	if err != nil {
		return 0, err
	}

	i := slices.IndexFunc(all, func(c community.Community) bool { return c.UUID == uuid })
	if i < 0 {
		const text = "that copy lacks this community; if it is another relay, open it with --data"
		return 0, protocol.Refuse(http.StatusNotFound, text)
	}
	return all[i].ID, nil
}
