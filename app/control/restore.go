package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/host/datadir"
)

// passphraseHeader carries a restore's passphrase, percent-encoded: the body is the archive.
const passphraseHeader = "Skep-Passphrase"

// ConnectToRestore is Connect for a folder that may not exist yet, or whose keys or
// database may be lost. Unless a daemon runs there, the client can only restore.
func ConnectToRestore(ctx context.Context, opts daemon.Options) *Client {
	if datadir.InUse(opts.Dir) && hasDoor(ctx, opts.Dir) {
		return &Client{transport: socketTransport(opts.Dir)}
	}
	_, err := os.Stat(opts.Dir)
	isNew := errors.Is(err, fs.ErrNotExist)
	opts.Offline = true
	s := New(daemon.New(opts))
	return &Client{transport: direct{s}, close: func() error {
		if isNew {
			defer datadir.RemoveUnused(opts.Dir)
		}
		return s.Close()
	}}
}

// Restore makes the data folder that of the relay in the archive at a path. Data that is
// there already is a refusal, unless replace allows it to be set aside.
func (c *Client) Restore(ctx context.Context, path string, passphrase backup.Passphrase, replace bool) (out daemon.Restored, err error) {
	file, err := os.Open(path)
	if err != nil {
		return out, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return out, err
	}
	if info.IsDir() {
		return out, fmt.Errorf("%s is a folder, and a backup is one file", path)
	}
	route := fmt.Sprintf("/restore?replace=%t&size=%d", replace, info.Size())
	resp, err := c.open(ctx, http.MethodPost, route, http.Header{passphraseHeader: {url.PathEscape(string(passphrase))}}, file)
	if err != nil {
		return out, err
	}
	defer resp.Body.Close()
	err = json.NewDecoder(resp.Body).Decode(&out)
	return out, err
}

func (s *Server) restore(r *http.Request) (any, error) {
	passphrase, err := url.PathUnescape(r.Header.Get(passphraseHeader))
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "the passphrase is not percent-encoded")
	}
	query := r.URL.Query()
	size, _ := strconv.ParseInt(query.Get("size"), 10, 64) // It only scales the progress.
	restored, err := s.daemon.Restore(r.Context(), daemon.Archive{
		Reader: r.Body, Size: size, Passphrase: backup.Passphrase(passphrase), Replace: query.Get("replace") == "true",
	})
	if backup.IsUnusable(err) {
		err = refuse(http.StatusBadRequest, "%v; nothing was changed", err)
	}
	return restored, err
}

// RestoreSnapshot goes back to the snapshot of that name, and sets the database aside.
func (c *Client) RestoreSnapshot(ctx context.Context, name string) (daemon.Restored, error) {
	return request[daemon.Restored](ctx, c, http.MethodPost, snapshotRestorePath(name), nil)
}

func snapshotRestorePath(name string) string {
	return "/snapshots/" + url.PathEscape(name) + "/restore"
}

func (s *Server) restoreSnapshot(r *http.Request) (any, error) {
	snapshots, err := backup.Snapshots(s.daemon.Dir)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(snapshots, func(s backup.Snapshot) bool { return s.Name == r.PathValue("name") })
	if i < 0 {
		return nil, refuse(http.StatusNotFound, `there is no snapshot %q: "skep snapshot list" has their names`, r.PathValue("name"))
	}
	return s.daemon.RestoreSnapshot(r.Context(), snapshots[i])
}
