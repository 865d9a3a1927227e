package inspect

import (
	"bytes"
	"encoding/binary"
	"image"
	"io"
	"slices"

	"golang.org/x/image/riff"
	"golang.org/x/image/webp"
)

// Sizes and flags from RFC 9649.
const (
	chunkHeaderSize = 8
	frameHeaderSize = 16

	webpAnimated = 1 << 1
	webpAlpha    = 1 << 4
)

// decodeWebP decodes a still image, or the first frame of an animation, which
// the webp package cannot do by itself.
func decodeWebP(file *io.SectionReader) (image.Image, error) {
	c := newCursor(file)
	if head := c.peek(21); len(head) < 21 || head[12:16] != "VP8X" || head[20]&webpAnimated == 0 {
		return decodeStill(file)
	}

	_, chunks, err := riff.NewReader(c.r)
	if err != nil {
		return nil, err
	}
	for {
		name, size, data, err := chunks.Next()
		if err != nil {
			return nil, err
		}
		if string(name[:]) == "ANMF" {
			return decodeFrame(newCursor(data), size-frameHeaderSize)
		}
	}
}

// webpPixelBytes is what a pixel can take to decode, unless its picture is lossy and opaque.
const webpPixelBytes = 7

func decodeStill(file *io.SectionReader) (image.Image, error) {
	config, err := webp.DecodeConfig(rewound(file))
	if err != nil {
		return nil, err
	}

	c := newCursor(rewound(file))
	if c.peek(16) != c.peek(12)+"VP8 " && pixels(config)*webpPixelBytes > maxImageBytes {
		return nil, errTooCostly
	}
	return webp.Decode(c.r)
}

// decodeFrame puts the header of a still image before a frame's size bytes of chunks.
func decodeFrame(frame *cursor, size uint32) (image.Image, error) {
	dimensions := frame.take(frameHeaderSize)[6:12]
	var flags byte
	if frame.peek(4) == "ALPH" {
		flags = webpAlpha
	}
	rest := slices.Concat([]byte("WEBPVP8X\x0a\x00\x00\x00"), []byte{flags, 0, 0, 0}, dimensions)
	header := append(binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(len(rest))+size), rest...)

	// A frame states its own dimensions, which the check of the canvas has not seen.
	config, err := webp.DecodeConfig(bytes.NewReader(header))
	switch {
	case err != nil:
		return nil, errUnfit
	case tooLarge(config):
		return nil, errUnfit
	case pixels(config)*webpPixelBytes > maxImageBytes:
		return nil, errTooCostly
	}
	return webp.Decode(io.MultiReader(bytes.NewReader(header), frame.r))
}
