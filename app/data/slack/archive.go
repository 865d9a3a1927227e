// Package slack imports the export of a Slack workspace. It reads the zip where it lies and a step at
// a time, so memory does not grow with the history, and no name in it is ever a path on disk.
package slack

import (
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/skep-relay/skep/relay/protocol"
)

// An export packs to a tenth or a twentieth. One that unpacks to far more is refused unread.
const (
	maxRatio     = 200
	anyRatioUpTo = 16 << 20
)

// channelList marks the top of an export.
const channelList = "channels.json"

func unusable(format string, args ...any) error {
	return protocol.Refuse(http.StatusBadRequest, format, args...)
}

// archive is the index of an export's zip.
type archive struct {
	lists map[string]*zip.File   // the files at its top, by name
	days  map[string][]*zip.File // each folder's files of messages, oldest first
	size  int64                  // of all those files of messages, unpacked
	asOf  int64                  // the latest of their days
}

func openArchive(r io.ReaderAt, size int64) (*archive, error) {
	zipped, err := zip.NewReader(r, size)
	if errors.Is(err, zip.ErrFormat) {
		return nil, unusable("that is not a zip file, or only a part of one: download the export from Slack again")
	}
	if err != nil {
		return nil, err
	}

	files := slices.DeleteFunc(zipped.File, func(f *zip.File) bool { return !isJSON(f) })
	if err := checkRatio(files, size); err != nil {
		return nil, err
	}

	top, err := findTop(files)
	if err != nil {
		return nil, err
	}

	a := &archive{lists: map[string]*zip.File{}, days: map[string][]*zip.File{}}
	slices.SortStableFunc(files, func(a, b *zip.File) int { return cmp.Compare(a.Name, b.Name) })
	for _, f := range files {
		if name, inside := strings.CutPrefix(f.Name, top); inside {
			a.add(name, f)
		}
	}
	return a, nil
}

// isJSON tidies a file's name, and reports whether it may be part of an export. What Finder adds is not.
func isJSON(f *zip.File) bool {
	parts := strings.Split(strings.ReplaceAll(f.Name, `\`, "/"), "/")
	for i, part := range parts {
		parts[i] = spelling(part)
	}
	f.Name = strings.TrimPrefix(strings.Join(parts, "/"), "./")

	return f.Mode().IsRegular() && fs.ValidPath(f.Name) && path.Ext(f.Name) == ".json" &&
		!slices.Contains(parts, "__MACOSX")
}

// spelling returns one form for those that a name takes on its way. Finder takes accents apart.
// Explorer writes code page 437, and also reads Slack's UTF-8 as that.
func spelling(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte has a letter
	}

	raw, err := charmap.CodePage437.NewEncoder().String(norm.NFC.String(name))
	if err != nil {
		return norm.NFC.String(name)
	}
	if utf8.ValidString(raw) {
		name = raw
	}
	return norm.NFC.String(name)
}

// checkRatio can trust the sizes, since package zip reads no file past the one that it states.
func checkRatio(files []*zip.File, size int64) error {
	room := uint64(max(size*maxRatio, anyRatioUpTo)) //nolint:gosec // it is positive
	for _, f := range files {
		if f.UncompressedSize64 > room {
			return unusable("that zip unpacks to over %d times its size, which no export does", maxRatio)
		}
		room -= f.UncompressedSize64
	}
	return nil
}

// findTop returns the folder that holds the export, with its slash. Zipping it again may have added some.
func findTop(files []*zip.File) (string, error) {
	var tops []string
	for _, f := range files {
		if folder, name := path.Split(f.Name); name == channelList {
			tops = append(tops, folder)
		}
	}

	depth := func(folder string) int { return strings.Count(folder, "/") }
	slices.SortFunc(tops, func(a, b string) int { return cmp.Compare(depth(a), depth(b)) })
	switch {
	case len(tops) == 0:
		return "", unusable("that is not a Slack export: it has no %s", channelList)
	case len(tops) > 1 && depth(tops[0]) == depth(tops[1]):
		return "", unusable("that holds several exports, such as %q and %q: import one at a time", tops[0], tops[1])
	}
	return tops[0], nil
}

func (a *archive) add(name string, f *zip.File) {
	folder, file, nested := strings.Cut(name, "/")
	if !nested {
		a.lists[name] = f
		return
	}

	day, err := time.Parse(time.DateOnly+".json", file)
	if err != nil { // a canvas, for one
		return
	}
	a.days[folder] = append(a.days[folder], f)
	a.size += sizeOf(f)
	a.asOf = max(a.asOf, day.Unix())
}

func sizeOf(f *zip.File) int64 {
	return int64(f.UncompressedSize64) //nolint:gosec // checkRatio has bounded it
}
