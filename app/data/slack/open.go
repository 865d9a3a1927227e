package slack

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Open returns an export as a zip, and its size if that is known. The path is that of the zip, of the
// folder that it was unpacked to or, for a dialog that can only pick files, of that folder's list of channels.
func Open(name string) (zipped io.ReadCloser, size int64, _ error) {
	if filepath.Base(name) == channelList {
		name = filepath.Dir(name)
	}

	info, err := os.Stat(name)
	if err != nil {
		return nil, 0, err
	}
	if !info.IsDir() {
		file, err := os.Open(name)
		return file, info.Size(), err
	}

	folder := os.DirFS(name)
	if !holdsExport(folder) {
		return nil, 0, unusable("%s is not a Slack export: it has no %s", name, channelList)
	}

	r, w := io.Pipe()
	go func() { w.CloseWithError(pack(w, folder)) }()
	return r, 0, nil
}

// holdsExport keeps a folder that was picked by mistake from being read whole.
func holdsExport(folder fs.FS) bool {
	for _, pattern := range []string{channelList, "*/" + channelList, "*/*/" + channelList} {
		if found, _ := fs.Glob(folder, pattern); found != nil { // the patterns are sound
			return true
		}
	}
	return false
}

// pack zips a folder's JSON files, and follows no link.
func pack(w io.Writer, folder fs.FS) error {
	zipped := zip.NewWriter(w)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if !entry.Type().IsRegular() || path.Ext(name) != ".json" {
			return nil
		}
		return packFile(zipped, folder, name)
	})
	if err != nil {
		return err
	}
	return zipped.Close()
}

func packFile(zipped *zip.Writer, folder fs.FS, name string) error {
	w, err := zipped.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
	if err != nil {
		return err
	}

	file, err := folder.Open(name)
	if err != nil {
		return err
	}

	_, err = io.Copy(w, file)
	return errors.Join(err, file.Close())
}
