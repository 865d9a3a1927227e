package daemon

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/core/ingest"
)

// accessFolder says who may enter, apart from the database, so that going back lets
// nobody in again, even if the database cannot be read.
const accessFolder = "access"

// The files in it.
const (
	latestAccess  = "latest.json"  // follows the database
	pendingAccess = "pending.json" // from before a restore, for the next start to apply
	earlierAccess = "earlier.json" // that file, once it is applied
)

// access is that to each community, by its UUID.
type access = map[string]ingest.Access

func loadAccess(dir, name string) (access, error) {
	data, err := os.ReadFile(filepath.Join(dir, accessFolder, name))
	if err != nil {
		return nil, err
	}

	var a access
	if err := json.Unmarshal(data, &a); err != nil {
		return nil, err
	}
	return a, nil
}

func saveAccess(dir, name string, a access) error {
	data, err := json.Marshal(a)
	if err != nil {
		return err
	}

	path := filepath.Join(dir, accessFolder, name)
	if saved, _ := os.ReadFile(path); bytes.Equal(saved, data) {
		return nil
	}

	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := datadir.WriteFile(path, data); err != nil {
		return err
	}
	return disk.SyncFolder(dir)
}

// followAccess keeps latestAccess current until the relay closes.
func (in *Instance) followAccess() {
	if in.DatabaseFile == "" {
		return
	}

	in.Go(func(ctx context.Context) error {
		for due := !in.Offline(); ; due = true {
			start := time.Now()
			if due {
				in.saveLatestAccess()
			}

			select {
			case <-ctx.Done():
				return nil
			case <-time.After(9 * time.Since(start)): // A rush of changes costs a tenth of the time at most.
			}
			select {
			case <-ctx.Done():
				return nil
			case <-in.Pipeline.AccessChanged:
			}
		}
	})

	in.OnClose(func() error {
		if len(in.Pipeline.AccessChanged) > 0 {
			in.saveLatestAccess()
		}
		return nil
	})
}

func (in *Instance) saveLatestAccess() {
	a, err := ingest.ReadAccess(context.Background(), in.DB)
	if err == nil {
		err = saveAccess(in.Folder.Path(), latestAccess, a)
	}
	if err != nil {
		in.Log.Warn("the copy of who may enter is out of date", "error", err)
	}
}

// stageAccess leaves the present access in a scratch folder, for the start that follows
// a restore. The relay is shut. It reports false if nothing says who may enter.
func (d *Daemon) stageAccess(ctx context.Context, scratch string) (known bool, err error) {
	present, _ := loadAccess(d.Dir, pendingAccess) // It is there if no start has followed the last restore.
	if len(present) == 0 {
		present = d.presentAccess(ctx, scratch)
	}
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	if len(present) == 0 {
		return false, saveAccess(scratch, pendingAccess, access{}) // The start still records the restore.
	}

	earlier, _ := loadAccess(d.Dir, earlierAccess) // Most folders have had no restore.
	for uuid, a := range earlier {
		if later, found := present[uuid]; found {
			a = later.Or(a)
		}
		present[uuid] = a
	}
	return true, saveAccess(scratch, pendingAccess, present)
}

// presentAccess takes the database's word, unless it cannot be read or has lost its last writes.
func (d *Daemon) presentAccess(ctx context.Context, scratch string) access {
	present, err := loadAccess(d.Dir, latestAccess)
	if err != nil {
		present = access{}
	}

	stored, err := storedAccess(ctx, filepath.Join(d.Dir, datadir.DatabaseFile), scratch)
	if err != nil {
		d.Logger().Warn("the present database does not say who may enter", "error", err)
	}

	for uuid, a := range stored {
		if a.Last.Seq >= present[uuid].Last.Seq {
			present[uuid] = a
		}
	}
	return present
}

func storedAccess(ctx context.Context, path, scratch string) (access, error) {
	db, err := openUnchanged(ctx, path, scratch)
	if err != nil {
		return nil, err
	}
	defer db.Close()

	return ingest.ReadAccess(ctx, db)
}

// keepClosed finishes a restore, before the relay listens: what was closed since the
// snapshot or backup is closed again.
func (in *Instance) keepClosed(ctx context.Context) error {
	path := in.Folder.Path(accessFolder, pendingAccess)
	later, err := loadAccess(in.Folder.Path(), pendingAccess)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("reading %s, which has the bans and removals from before the restore: %w", path, err)
	}

	for _, c := range in.Directory.All() {
		if a, found := later[c.UUID]; found {
			err = in.Pipeline.KeepClosed(ctx, c.ID, a)
		} else {
			err = in.Pipeline.NoteRestore(ctx, c.ID)
		}
		if err != nil {
			return fmt.Errorf("applying the bans and removals in %s: %w", path, err)
		}

		if err := in.Eraser.Remove(ctx, c.ID); err != nil {
			return fmt.Errorf("erasing again what the restore brought back: %w", err)
		}
		if err := in.Eraser.Finish(ctx, c.ID); err != nil { // Nobody can read it, and timed work tries again.
			in.Log.Warn("the bytes of what was erased again are not gone yet", "error", err)
		}
	}

	if err := saveAccess(in.Folder.Path(), earlierAccess, withoutProfiles(later)); err != nil {
		return err
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	return disk.SyncFolder(filepath.Dir(path))
}

// withoutProfiles leaves nothing in a file that an erasure would have to take out of it.
func withoutProfiles(all access) access {
	for uuid, a := range all {
		a.Profiles = nil
		all[uuid] = a
	}
	return all
}
