// Package media keeps a community's uploaded files, by the rules of Blossom
// (BUDs 1, 2, 6, 11 and 12) and of NIP-92's imeta tags.
//
// A file is a row in a Store and bytes in Blobs, both named by the SHA-256 of
// its content. The row is what makes it exist.
package media

import (
	"fmt"
	"net/http"
	"regexp"

	"github.com/skep-relay/skep/relay/feature/media/inspect"
	"github.com/skep-relay/skep/relay/protocol"
)

// ErrNotFound means that the community has no such file, or none for this reader.
var ErrNotFound = protocol.Refuse(http.StatusNotFound, "not found")

// File is what is known of an upload.
type File struct {
	SHA256 string
	inspect.Type
	Size int64
	// Width, Height, Duration and Blurhash are zero where they do not apply.
	Width, Height int
	Duration      float64
	Blurhash      string
	// Uploader and UploadedAt, in Unix seconds, are those of the first upload.
	Uploader   string
	UploadedAt int64
	// Member is whose share of the room it uses: its uploader, or that agent's owner.
	Member string
	// Filename is what a message first called it, or "".
	Filename string
}

// HasThumbnail reports whether the file is a picture that could be decoded.
func (f File) HasThumbnail() bool { return f.Blurhash != "" }

// Usage is how much a community keeps, thumbnails apart.
type Usage struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
}

// Store holds the rows of one community's files.
type Store interface {
	// Get returns a file, or ErrNotFound.
	Get(sha256 string) (File, error)
	// Add records a file that is not there yet.
	Add(File) error
	// SetFilename names a file that has no name yet.
	SetFilename(sha256, filename string) error
	// Delete removes a file with its holders, shares and links.
	Delete(sha256 string) error
	// List returns up to limit files, the first in an order.
	List(order Order, limit int) ([]File, error)
	// Usage adds up all files.
	Usage() (Usage, error)
	// BytesOf adds up the files of one Member.
	BytesOf(member string) (int64, error)

	// AddHolder notes that a key has uploaded the file, if that is news.
	AddHolder(sha256, key string) error
	// IsHolder reports whether a key has uploaded the file.
	IsHolder(sha256, key string) (bool, error)
	// Holders returns the keys that have uploaded the file.
	Holders(sha256 string) ([]string, error)
	// DropHolder undoes AddHolder.
	DropHolder(sha256, key string) error
	// HeldBy returns a page of the files that a key has uploaded, the newest first.
	HeldBy(key string, page Page) ([]File, error)

	// AddShare notes that an event in a place, as placeOf spells it, links to the file.
	// For a file that is not there it does nothing.
	AddShare(sha256, place string) error
	// Shares returns the places given to AddShare.
	Shares(sha256 string) ([]string, error)
	// DropShare undoes AddShare.
	DropShare(sha256, place string) error

	// AddLink notes that an event shows the file. For a file that is not there it does nothing.
	AddLink(sha256, event string) error
	// DropLinks forgets what an event shows.
	DropLinks(event string) error
	// LinkedBy returns the files that an event shows.
	LinkedBy(event string) ([]string, error)
	// Linking returns the ids of the events that show any file.
	Linking() ([]string, error)
	// LinkedIn returns the files that a channel's events show.
	LinkedIn(channel string) ([]string, error)
	// ShownIn returns the places of the events that show a file. It leaves
	// out events and channels that are gone.
	ShownIn(sha256 string) ([]string, error)
	// ShownBy returns the authors of those events that show a file and that a key may see.
	ShownBy(sha256, reader string) ([]string, error)

	// SetLoose notes that a file's bytes may be stored without its row, from a time on.
	SetLoose(sha256 string, since int64) error
	// ClearLoose drops that note.
	ClearLoose(sha256 string) error
	// Loose returns the hashes that were noted before a time.
	Loose(before int64) ([]string, error)
}

// Discard deletes a file's row. No upload can be under way that Sweep need wait for, so the bytes are due at once.
func Discard(store Store, sha256 string) error {
	if err := store.Delete(sha256); err != nil {
		return err
	}
	return store.SetLoose(sha256, 0)
}

// Order says which files a list puts first.
type Order string

// The orders.
const (
	Newest  Order = "newest"
	Largest Order = "largest"
)

// Page is a part of a list of files.
type Page struct {
	After        string // the hash of the last file of the page before, or ""
	Since, Until int64  // bound UploadedAt, inclusive
	Limit        int64
}

// Descriptor is Blossom's blob descriptor, with the fields that Buzz adds.
type Descriptor struct {
	URL      string  `json:"url"`
	SHA256   string  `json:"sha256"`
	Size     int64   `json:"size"`
	Type     string  `json:"type"`
	Uploaded int64   `json:"uploaded"`
	Dim      string  `json:"dim,omitempty"`
	Blurhash string  `json:"blurhash,omitempty"`
	Thumb    string  `json:"thumb,omitempty"`
	Duration float64 `json:"duration,omitempty"`
}

// Describe returns the file's descriptor, with links under an origin such as "https://example.com".
func (f File) Describe(origin string) Descriptor {
	link := origin + pathPrefix + f.SHA256 + "."
	d := Descriptor{
		URL: link + f.Ext, SHA256: f.SHA256, Size: f.Size, Type: f.MIME,
		Uploaded: f.UploadedAt, Blurhash: f.Blurhash, Duration: f.Duration,
	}
	if f.Width > 0 {
		d.Dim = fmt.Sprintf("%dx%d", f.Width, f.Height)
	}
	if f.HasThumbnail() {
		d.Thumb = link + thumbnailExt
	}
	return d
}

const (
	pathPrefix   = "/media/"
	thumbnailExt = "thumb.jpg"
)

var namePattern = regexp.MustCompile(`^([0-9a-f]{64})(?:\.([a-z0-9]{1,8}|thumb\.jpg))?$`)

// Name is the last part of a link to a file: a hash, and perhaps an extension.
type Name struct {
	SHA256 string
	Ext    string
}

// ParseName reads a name strictly.
func ParseName(text string) (Name, bool) {
	parts := namePattern.FindStringSubmatch(text)
	if parts == nil {
		return Name{}, false
	}
	return Name{SHA256: parts[1], Ext: parts[2]}, true
}

// IsThumbnail reports whether the name asks for an image's thumbnail.
func (n Name) IsThumbnail() bool { return n.Ext == thumbnailExt }

// Fits reports whether the name's extension is one under which f is served.
func (n Name) Fits(f File) bool {
	return n.Ext == "" || n.Ext == f.Ext || n.IsThumbnail() && f.HasThumbnail()
}
