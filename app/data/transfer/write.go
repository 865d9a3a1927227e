package transfer

import (
	"archive/zip"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/service/library"
)

// Format is the form that an export takes.
type Format string

// The formats.
const (
	Events   Format = "jsonl"
	Messages Format = "messages"
	CSV      Format = "csv"
	Markdown Format = "md"  // of one channel
	Zip      Format = "zip" // Events, CSV and the files' bytes; it has no pages
)

// Formats lists them all.
var Formats = []Format{Events, Messages, CSV, Markdown, Zip}

// Source is a community to export: that of the running relay, or of a snapshot.
type Source struct {
	RelayKey string
	// Read runs a function in a transaction.
	Read func(func(store.Tx) error) error
	// Open returns a file's bytes.
	Open func(media.File) (io.ReadCloser, error)
}

// Page returns the page that follows After.
func (x Export) Page(tx store.Tx, format Format, relayKey string) (Page, error) {
	switch format {
	case Messages:
		return x.messageLines(tx, relayKey)
	case CSV:
		return x.messageRows(tx, relayKey)
	case Markdown:
		return x.Transcript(tx, relayKey, time.Local)
	default:
		return x.Lines(tx)
	}
}

// Write writes all of an export, and holds no transaction while it waits for w. It returns the ids
// of the events and the hashes of the files that are damaged, and so left out.
func (x Export) Write(w io.Writer, format Format, from Source) (damaged []string, _ error) {
	if format == Zip {
		return x.writeZip(w, from)
	}

	for more := true; more; more = x.After != nil {
		var page Page
		err := from.Read(func(tx store.Tx) (err error) {
			page, err = x.Page(tx, format, from.RelayKey)
			return err
		})
		if err != nil {
			return nil, err
		}

		if _, err := io.WriteString(w, page.Text); err != nil {
			return nil, err
		}
		damaged = append(damaged, page.Damaged...)
		x.After = page.Next
	}
	return damaged, nil
}

func (x Export) writeZip(w io.Writer, from Source) ([]string, error) {
	archive := zip.NewWriter(w)
	damaged, err := x.addText(archive, "events.jsonl", Events, from)
	if err != nil {
		return nil, err
	}

	// The messages are among the events, so their damage is known.
	if _, err := x.addText(archive, "messages.csv", CSV, from); err != nil {
		return nil, err
	}

	var files []media.File
	err = from.Read(func(tx store.Tx) (err error) {
		files, err = x.files(tx)
		return err
	})
	if err != nil {
		return nil, err
	}

	for _, file := range files {
		switch err := addFile(archive, file, from); {
		case library.IsLost(err):
			damaged = append(damaged, file.SHA256)
		case err != nil:
			return nil, err
		}
	}
	return damaged, archive.Close()
}

func (x Export) addText(archive *zip.Writer, name string, format Format, from Source) (damaged []string, _ error) {
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Unix(x.Now, 0)})
	if err != nil {
		return nil, err
	}
	return x.Write(entry, format, from)
}

func addFile(archive *zip.Writer, file media.File, from Source) error {
	content, err := from.Open(file)
	if err != nil {
		return err
	}

	entry, err := archive.CreateHeader(&zip.FileHeader{Name: entryName(file), Modified: time.Unix(file.UploadedAt, 0)})
	if err == nil {
		_, err = io.Copy(entry, content)
	}
	return errors.Join(err, content.Close())
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN._-]+`)

// entryName starts with the hash, by which messages link to a file, and ends with as much of
// its name as every system takes.
func entryName(file media.File) string {
	name := []rune(strings.Trim(unsafeInName.ReplaceAllString(file.Filename, "-"), ".-"))
	if len(name) == 0 {
		return "files/" + file.SHA256 + "." + file.Ext
	}

	const longest = 40
	return "files/" + file.SHA256 + "-" + string(name[max(len(name)-longest, 0):])
}

// files returns the uploads that go with an export, oldest first.
func (x Export) files(tx store.Tx) (chosen []media.File, _ error) {
	all, err := tx.Files.List(media.Newest, math.MaxInt32)
	if err != nil {
		return nil, err
	}

	if x.Channel != nil {
		shown, err := tx.Files.LinkedIn(x.Channel.ID)
		if err != nil {
			return nil, err
		}

		slices.Sort(shown)
		all = slices.DeleteFunc(all, func(file media.File) bool {
			_, found := slices.BinarySearch(shown, file.SHA256)
			return !found
		})
	}

	for _, file := range slices.Backward(all) {
		wanted, err := x.wantsFile(tx, file)
		if err != nil {
			return nil, err
		}
		if wanted {
			chosen = append(chosen, file)
		}
	}
	return chosen, nil
}

func (x Export) wantsFile(tx store.Tx, file media.File) (bool, error) {
	if file.UploadedAt < x.Since || x.Erased.files[file.SHA256] {
		return false, nil
	}

	for _, key := range x.Authors {
		held, err := tx.Files.IsHolder(file.SHA256, key)
		if err != nil {
			return false, err
		}
		if held {
			return true, nil
		}
	}
	return x.Authors == nil, nil
}
