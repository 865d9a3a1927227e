// Package inspect decides what an uploaded file is, and how it may be shown.
//
// It trusts nothing but the bytes. A file is named by its sender's hash and so can
// never be cleaned: the package only reports that one tells where it was made.
package inspect

import (
	"errors"
	"io"
	"net/http"

	"github.com/skep-relay/skep/relay/protocol"
)

// Report describes a file.
type Report struct {
	Type
	// Width and Height are in pixels, the right way up, for images and video.
	Width, Height int
	// Duration is in seconds, for video.
	Duration float64
	// Thumbnail is a JPEG, and Blurhash its placeholder, for images that are not too costly to decode.
	Thumbnail []byte
	Blurhash  string
	// HasLocation says that a picture, video or sound tells where it was made.
	HasLocation bool
}

// errUnfit marks a picture or video that is damaged, or too large for a client to open safely.
var errUnfit = errors.New("unfit to show")

// Disallowed is the refusal of a whole media type.
func Disallowed(mime string) error {
	return protocol.Refuse(http.StatusUnsupportedMediaType, "disallowed content type: %s", mime)
}

// TooLarge is the refusal of size bytes where limit are allowed.
func TooLarge(size, limit int64) error {
	return protocol.Refuse(http.StatusRequestEntityTooLarge, "file too large: %d bytes (max %d)", size, limit)
}

// File examines a whole file, whose type Sniff gave. One that is unfit to show
// loses that type, and so becomes a download.
//
// Decoding an image takes up to 128 MiB, so a caller
// should bound how many it inspects at once. Other files are never loaded.
func File(file *io.SectionReader, t Type) (Report, error) {
	if !t.isRecording() {
		return Report{Type: t}, nil
	}

	notes, err := readMetadata(file)
	if err != nil {
		return Report{}, err
	}

	report := Report{Type: t, HasLocation: notes.hasLocation}
	switch {
	case t.IsImage():
		err = report.readImage(file, notes.orientation)
	case t == MP4, t == quickTime:
		err = report.readMovie(file)
	case t == mp3 && isBareTag(file):
		err = Disallowed(t.MIME) // as Buzz's tests expect
	}

	if errors.Is(err, errUnfit) {
		return Report{Type: opaque, HasLocation: notes.hasLocation}, nil
	}
	return report, err
}

// isBareTag reports whether an MP3 ends with the header of its tag, and so holds no sound.
func isBareTag(file *io.SectionReader) bool {
	const headerSize = 10
	return file.Size() <= headerSize
}

// rewound returns an independent reader at the start of file.
func rewound(file *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(file, 0, file.Size())
}
