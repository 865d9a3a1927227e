package inspect

import (
	"bytes"
	"regexp"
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

// The types that this package reads, and the two that any text gets.
var (
	JPEG = Type{"image/jpeg", "jpg"}
	PNG  = Type{"image/png", "png"}
	GIF  = Type{"image/gif", "gif"}
	WebP = Type{"image/webp", "webp"}
	MP4  = Type{"video/mp4", "mp4"}

	quickTime = Type{"video/quicktime", "mov"}
	mp3       = Type{"audio/mpeg", "mp3"}
	m4a       = Type{"audio/mp4", "m4a"}

	opaque = Type{"application/octet-stream", "bin"}
	xml    = Type{"text/xml", "xml"}
)

// IsImage reports whether t is one of the four image types.
func (t Type) IsImage() bool { return t == JPEG || t == PNG || t == GIF || t == WebP }

// IsVideo reports whether t is video, in any container.
func (t Type) IsVideo() bool { return t.class() == "video" }

// isRecording reports whether a camera or a microphone could have made a file of this type.
func (t Type) isRecording() bool {
	return t.class() == "image" || t.class() == "video" || t.class() == "audio"
}

func (t Type) class() string {
	class, _, _ := strings.Cut(t.MIME, "/")
	return class
}

// MaxSize is the most bytes that a file of this type may have.
func (t Type) MaxSize() int64 {
	if t.IsVideo() {
		return 500 << 20
	}
	return 100 << 20
}

// id3 is the tag before an MP3's sound. With cover art it is longer than the head.
var id3 = regexp.MustCompile(`^ID3[\x02-\x04]`)

// extension matches those that a link can carry.
var extension = regexp.MustCompile(`^\.[a-z0-9]{1,8}$`)

// Sniff names a file by its first HeadSize bytes.
func Sniff(head []byte) Type {
	found := mimetype.Detect(head)
	for _, t := range []Type{JPEG, PNG, GIF, WebP} {
		if descends(found, t.MIME) {
			return t
		}
	}

	mime, _, _ := strings.Cut(found.String(), ";")
	switch {
	case mime == MP4.MIME, mime == "video/x-m4v":
		return MP4
	case mime == m4a.MIME, mime == "audio/x-m4a":
		return m4a
	case id3.Match(head):
		return mp3
	case descends(found, "text/plain") && bytes.HasPrefix(head, []byte("<?xml")):
		return xml
	case descends(found, "text/plain"):
		// Text never gets a type that a browser would run, such as HTML's, SVG's or JavaScript's.
		return opaque
	case !extension.MatchString(found.Extension()):
		return opaque
	}
	return Type{mime, found.Extension()[1:]}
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
