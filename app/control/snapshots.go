package control

import (
	"path/filepath"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
)

func (r request) takeSnapshot(api.None) (backup.Snapshot, error) {
	return withRelay(r, func(c *call, relay *daemon.Instance) (backup.Snapshot, error) {
		return relay.Snapshot(c.ctx, backup.Manual)
	})
}

func (r request) takeNamedSnapshot(in api.ByName) (backup.Snapshot, error) {
	return r.daemon.TakeNamedSnapshot(r.ctx, in.Name)
}

func (r request) deleteSnapshot(in api.ByName) (backup.Snapshot, error) {
	snapshot, err := backup.Find(r.daemon.Dir, in.Name)
	if err != nil {
		return snapshot, err
	}

	return snapshot, r.daemon.DeleteSnapshot(r.ctx, snapshot)
}

func (r request) restoreSnapshot(in api.ByName) (daemon.Restored, error) {
	snapshot, err := r.findSnapshot(in.Name)
	if err != nil {
		return daemon.Restored{}, err
	}

	return r.daemon.RestoreSnapshot(r.ctx, snapshot)
}

// findSnapshot takes a name, or the absolute path of a saved copy.
func (r request) findSnapshot(name string) (backup.Snapshot, error) {
	if filepath.IsAbs(name) {
		return backup.SavedAt(name)
	}

	return backup.Find(r.daemon.Dir, name)
}
