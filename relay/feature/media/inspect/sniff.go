package inspect

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

// HeadSize is how much of a file's start Sniff needs.
const HeadSize = 4096

// Type is a media type and the extension, without a dot, that its links carry.
type Type struct {
	MIME string
	Ext  string
}

// The types that clients show in place, and the two that any text gets.
var (
	JPEG = Type{"image/jpeg", "jpg"}
	PNG  = Type{"image/png", "png"}
	GIF  = Type{"image/gif", "gif"}
	WebP = Type{"image/webp", "webp"}
	MP4  = Type{"video/mp4", "mp4"}

	opaque = Type{"application/octet-stream", "bin"}
	xml    = Type{"text/xml", "xml"}
)

// IsImage reports whether t is one of the four image types.
func (t Type) IsImage() bool { return t == JPEG || t == PNG || t == GIF || t == WebP }

// IsVideo reports whether t is MP4.
func (t Type) IsVideo() bool { return t == MP4 }

// MaxSize is the most bytes that a file of this type may have.
func (t Type) MaxSize() int64 {
	switch {
	case t == GIF:
		return 10 << 20
	case t.IsImage():
		return 50 << 20
	case t.IsVideo():
		return 500 << 20
	}
	return 100 << 20
}

// refused holds the types that run when opened, and media whose name hides that it is.
var refused = []string{
	"text/html",
	"application/xhtml+xml",
	"application/vnd.microsoft.portable-executable",
	"application/x-elf",
	"application/x-mach-binary",
	"application/x-ms-installer",
	"application/vnd.android.package-archive",
	"application/ogg",
	"application/vnd.rn-realmedia-vbr",
}

// id3 is the tag before an MP3's sound. With cover art it is longer than the head.
var id3 = regexp.MustCompile(`^ID3[\x02-\x04]`)

// Sniff names a file by its first HeadSize bytes. It refuses web pages,
// programs, and the media formats whose metadata this package cannot check.
func Sniff(head []byte) (Type, error) {
	found := mimetype.Detect(head)
	mime, _, _ := strings.Cut(found.String(), ";")
	for _, t := range []Type{JPEG, PNG, GIF, WebP} {
		if descends(found, t.MIME) {
			return t, nil
		}
	}

	class, _, _ := strings.Cut(mime, "/")
	switch {
	case mime == MP4.MIME || mime == "video/x-m4v":
		return MP4, nil
	case id3.Match(head):
		return Type{}, Disallowed("audio/mpeg")
	case mime == "video/quicktime":
		return Type{}, errContainer
	case slices.ContainsFunc(refused, func(name string) bool { return descends(found, name) }):
		return Type{}, Disallowed(mime)
	case descends(found, "text/plain"):
		// Text never gets a type that a browser would run, such as SVG's or JavaScript's.
		if bytes.HasPrefix(head, []byte("<?xml")) {
			return xml, nil
		}
		return opaque, nil
	case class == "image" || class == "video" || class == "audio":
		return Type{}, Disallowed(mime)
	case found.Extension() == "":
		return opaque, nil
	}
	return Type{mime, found.Extension()[1:]}, nil
}

// descends reports whether found is the named type or a special case of it.
func descends(found *mimetype.MIME, name string) bool {
	for ; found != nil; found = found.Parent() {
		if found.Is(name) {
			return true
		}
	}
	return false
}
