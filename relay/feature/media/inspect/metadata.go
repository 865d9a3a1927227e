package inspect

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"regexp"
	"slices"
)

// metadata is what a camera or an editor has noted in a file.
type metadata struct {
	hasLocation bool
	orientation orientation
}

// locationMarks are the ways, Exif apart, in which a place is written into a file.
var locationMarks = []*regexp.Regexp{
	regexp.MustCompile(`Latitude(?:=["']|>)[+-]?0*[1-9.,]`), // XMP
	regexp.MustCompile(`xyz\x00(?s:.{2,16})[+-]\d\d[.\d]`),  // Android's MP4
	regexp.MustCompile(`quicktime\.location\.ISO6709`),      // Apple's MOV
	regexp.MustCompile(`loci\x00{4}`),                       // 3GPP, and ffmpeg's MP4
	regexp.MustCompile(`gpmd\x00{7}\x01`),                   // GoPro's track of positions
	regexp.MustCompile(`camm\x00{7}\x01`),                   // that of 360° cameras
	regexp.MustCompile(`LOCATIOND(?s:..)[+-]\d`),            // Matroska and WebM
	regexp.MustCompile(`Raw profile type (?:exif|APP1)`),    // Exif that a PNG has packed out of sight
}

// exifStarts holds the first bytes of Exif, which is a TIFF, by byte order.
var exifStarts = map[binary.ByteOrder][]byte{
	binary.LittleEndian: []byte("II*\x00"),
	binary.BigEndian:    []byte("MM\x00*"),
}

const (
	// A file is searched in windows, which overlap by more than the longest mark.
	windowSize    = 64 << 10
	windowOverlap = 64
	// maxExifs bounds the work for a file that is made of nothing else.
	maxExifs = 256
)

// readMetadata searches the bytes rather than walk a format. Metadata looks the same in
// each of them, and files nest: a JPEG can hold further pictures and a video.
func readMetadata(file *io.SectionReader) (metadata, error) {
	var found metadata
	var exifs []exif

	buffer := make([]byte, windowSize+windowOverlap)
	for start := int64(0); start < file.Size(); start += windowSize {
		n, err := file.ReadAt(buffer, start)
		if errors.Is(err, io.EOF) {
			err = nil
		}
		if err != nil {
			return found, err
		}

		window := buffer[:n]
		isInWindow := func(mark *regexp.Regexp) bool { return mark.Match(window) }
		found.hasLocation = found.hasLocation || slices.ContainsFunc(locationMarks, isInWindow)
		exifs = appendExifs(exifs, file, start, window)
	}

	found.hasLocation = found.hasLocation || slices.ContainsFunc(exifs, exif.hasLocation)
	if len(exifs) > 0 {
		found.orientation = slices.MinFunc(exifs, exif.compare).orientation()
	}
	return found, nil
}

// appendExifs adds those that begin in a window, which lies at start in file.
func appendExifs(exifs []exif, file *io.SectionReader, start int64, window []byte) []exif {
	for order, mark := range exifStarts {
		for at := 0; len(exifs) < maxExifs; at += len(mark) {
			gap := bytes.Index(window[at:], mark)
			if gap < 0 {
				break
			}

			at += gap
			exifs = append(exifs, exif{file: file, start: start + int64(at), order: order})
		}
	}
	return exifs
}
