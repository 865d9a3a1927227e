package inspect

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"io"
)

// JPEG markers, from ITU-T T.81, table B.1.
const (
	markerSOF0 = 0xc0
	markerSOF2 = 0xc2
	markerRST0 = 0xd0
	markerRST7 = 0xd7
	markerEOI  = 0xd9
	markerSOS  = 0xda
)

// maxScans bounds decoding time: each scan of a progressive JPEG is a pass over
// every pixel, yet can be a few bytes long. Encoders write about ten.
const maxScans = 64

// endsInTime reports whether a JPEG has its end within maxScans.
func endsInTime(c *cursor) bool {
	c.skip(2)
	for scans := 0; !c.short && scans <= maxScans; {
		marker := nextMarker(c)
		if marker == markerEOI {
			return true
		}
		if marker == markerSOS {
			scans++
		}
		c.skip(int(binary.BigEndian.Uint16(c.take(2))) - 2)
	}
	return false
}

// nextMarker passes over coded pixels, with their stuffed zeros and restarts.
func nextMarker(c *cursor) byte {
	for last := byte(0); !c.short; {
		b := c.byte()
		if last == 0xff && b != 0 && b != 0xff && (b < markerRST0 || b > markerRST7) {
			return b
		}
		last = b
	}
	return 0
}

// jpegMemory returns about how many bytes a JPEG takes to decode, by its frame header.
func jpegMemory(c *cursor) int64 {
	c.skip(2)
	marker := nextMarker(c)
	for !c.short && (marker < markerSOF0 || marker > markerSOF2) {
		c.skip(int(binary.BigEndian.Uint16(c.take(2))) - 2)
		marker = nextMarker(c)
	}

	frame := c.take(8)
	area := int64(binary.BigEndian.Uint16(frame[3:])) * int64(binary.BigEndian.Uint16(frame[5:]))
	components := int(frame[7])

	// A component has samples in proportion to the blocks that it takes in turn.
	blocks, most := int64(0), int64(1)
	for range components {
		sampling := c.take(3)[1]
		own := int64(sampling>>4) * int64(sampling&0xf)
		blocks, most = blocks+own, max(most, own)
	}

	memory := area * blocks / most
	if marker == markerSOF2 { // A progressive picture also keeps four bytes for each sample.
		memory *= 5
	}
	if components == 4 { // CMYK is converted in a copy.
		memory += 4 * area
	}
	return memory
}

// decodeJPEG fills a last block that stops early with zeros, as browsers do
// and the jpeg package does not.
func decodeJPEG(file *io.SectionReader) (image.Image, error) {
	if !endsInTime(newCursor(rewound(file))) {
		return nil, errUnfit
	}
	if jpegMemory(newCursor(rewound(file))) > maxImageBytes {
		return nil, errTooCostly
	}

	const blockSize = 256
	ending := append(make([]byte, blockSize), 0xff, markerEOI)
	return jpeg.Decode(io.MultiReader(io.LimitReader(file, file.Size()-2), bytes.NewReader(ending)))
}
