package backup

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay/protocol"
)

// SetAside lists the databases that restores and repairs replaced in the data folder at dir, newest first.
func SetAside(dir string) ([]Snapshot, error) {
	return listIn(filepath.Join(dir, datadir.SetAsideFolder), func(path string) (Snapshot, bool) {
		return readFolder(path, Replaced)
	})
}

// All lists the snapshots in the data folder at dir, and then what is set aside there.
func All(dir string) ([]Snapshot, error) {
	snapshots, listErr := Snapshots(dir)
	setAside, err := SetAside(dir)
	return append(snapshots, setAside...), errors.Join(listErr, err)
}

// Find returns the one of All that has a name, in any letter case.
func Find(dir, name string) (Snapshot, error) {
	all, err := All(dir)
	if err != nil {
		return Snapshot{}, err
	}

	i := slices.IndexFunc(all, func(s Snapshot) bool { return strings.EqualFold(s.Name, strings.TrimSpace(name)) })
	if i < 0 {
		const text = `there is no snapshot %q: "skep snapshot list" has their names`
		return Snapshot{}, protocol.Refuse(http.StatusNotFound, text, name)
	}
	return all[i], nil
}

// SavedAt returns the copy at a path: a database, or a folder that has one. Nothing has checked it yet.
func SavedAt(path string) (Snapshot, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Snapshot{}, protocol.Refuse(http.StatusNotFound, "Skep cannot read %s: %v", path, errors.Unwrap(err))
	}

	if filepath.Base(path) == datadir.DatabaseFile {
		path = filepath.Dir(path)
	} else if info.Mode().IsRegular() {
		return Snapshot{
			Name: filepath.Base(path), Path: path, Reason: Saved, TakenAt: info.ModTime().Unix(), Size: info.Size(),
		}, nil
	}

	s, ok := readFolder(path, Saved)
	if !ok {
		return s, protocol.Refuse(http.StatusNotFound, "%s is no snapshot: it has no %s", path, datadir.DatabaseFile)
	}
	return s, nil
}

// readFolder reads a copy that is laid out like a data folder.
func readFolder(path string, reason Reason) (Snapshot, bool) {
	database := filepath.Join(path, datadir.DatabaseFile)
	info, err := os.Stat(database)
	if err != nil {
		return Snapshot{}, false
	}

	return Snapshot{
		Name: filepath.Base(path), Path: database, Reason: reason, TakenAt: info.ModTime().Unix(),
		Size: info.Size(), Whole: datadir.Has(path, datadir.FilesFolder),
	}, true
}

// Location returns the file or the folder that is all of a snapshot.
func (s Snapshot) Location() string {
	if filepath.Base(s.Path) == datadir.DatabaseFile {
		return filepath.Dir(s.Path)
	}
	return s.Path
}

// OpenFile returns the bytes of an upload in a Whole snapshot.
func (s Snapshot) OpenFile(communityUUID, sha256 string) (io.ReadCloser, error) {
	return os.OpenInRoot(filepath.Join(s.Location(), datadir.FilesFolder), filepath.Join(communityUUID, sha256))
}
