// Package inspect decides what an uploaded file is and whether it may be kept.
//
// It trusts nothing but the bytes. A file is named by its hash and so can never
// be cleaned: pictures and videos that carry metadata, which may tell where they
// were taken, are refused.
package inspect

import (
	"io"
	"net/http"

	"github.com/skep-relay/skep/relay/protocol"
)

// Report describes an accepted file.
type Report struct {
	Type
	// Width and Height are in pixels, for images and video.
	Width, Height int
	// Duration is in seconds, for video.
	Duration float64
	// Thumbnail is a JPEG, and Blurhash its placeholder, for images that are not too costly to decode.
	Thumbnail []byte
	Blurhash  string
}

func unprocessable(text string) *protocol.Refusal {
	return protocol.Refuse(http.StatusUnprocessableEntity, "%s", text)
}

// Clients match on these texts.
var (
	errMetadata      = unprocessable("media contains metadata or a non-canonical metadata channel")
	errInvalidImage  = unprocessable("invalid image data")
	errImageTooLarge = protocol.Refuse(http.StatusRequestEntityTooLarge, "image dimensions too large")
	errInvalidVideo  = unprocessable("invalid video data")
	errNotFastStart  = unprocessable("moov atom not at front of file (not fast-start)")
	errVideoTooLong  = unprocessable("video too long: duration exceeds 600 seconds")
	errVideoTooLarge = unprocessable("video resolution too high: maximum is 3840x2160")
	errContainer     = protocol.Refuse(http.StatusUnsupportedMediaType, "unsupported container: only MP4 is accepted")
	errCodec         = protocol.Refuse(http.StatusUnsupportedMediaType,
		"unsupported media codec: only H.264 video and AAC audio are accepted")
)

// Disallowed is the refusal of a whole media type.
func Disallowed(mime string) error {
	return protocol.Refuse(http.StatusUnsupportedMediaType, "disallowed content type: %s", mime)
}

// TooLarge is the refusal of size bytes where limit are allowed.
func TooLarge(size, limit int64) error {
	return protocol.Refuse(http.StatusRequestEntityTooLarge, "file too large: %d bytes (max %d)", size, limit)
}

// File checks a whole file, whose type Sniff gave. A fault of the file is a refusal.
//
// Decoding an image takes up to 128 MiB, so a caller
// should bound how many it inspects at once. Other files are never loaded.
func File(file *io.SectionReader, t Type) (Report, error) {
	report := Report{Type: t}
	var err error
	switch {
	case t.IsImage():
		err = report.readImage(file)
	case t.IsVideo():
		err = report.readVideo(file)
	}
	return report, err
}

// rewound returns an independent reader at the start of file.
func rewound(file *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(file, 0, file.Size())
}
