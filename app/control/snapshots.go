package control

import (
	"net/http"
	"path/filepath"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
)

func (s *Server) takeSnapshot(r *http.Request, _ api.None) (backup.Snapshot, error) {
	return withRelay(s, r, func(c *call, relay *daemon.Instance) (backup.Snapshot, error) {
		return relay.Snapshot(c.ctx, backup.Manual)
	})
}

func (s *Server) takeNamedSnapshot(r *http.Request, in api.ByName) (backup.Snapshot, error) {
	return s.daemon.TakeNamedSnapshot(r.Context(), in.Name)
}

func (s *Server) deleteSnapshot(r *http.Request, in api.ByName) (backup.Snapshot, error) {
	snapshot, err := backup.Find(s.daemon.Dir, in.Name)
	if err != nil {
		return snapshot, err
	}

	return snapshot, s.daemon.DeleteSnapshot(r.Context(), snapshot)
}

func (s *Server) restoreSnapshot(r *http.Request, in api.ByName) (daemon.Restored, error) {
	snapshot, err := s.findSnapshot(in.Name)
	if err != nil {
		return daemon.Restored{}, err
	}

	return s.daemon.RestoreSnapshot(r.Context(), snapshot)
}

// findSnapshot takes a name, or the absolute path of a saved copy.
func (s *Server) findSnapshot(name string) (backup.Snapshot, error) {
	if filepath.IsAbs(name) {
		return backup.SavedAt(name)
	}

	return backup.Find(s.daemon.Dir, name)
}
