package inspect

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"runtime/debug"

	"github.com/bbrks/go-blurhash"
	"golang.org/x/image/draw"
	"golang.org/x/image/webp"
)

const (
	maxPixels = 25_000_000
	// maxSide bounds the row buffers of decoders, which maxPixels alone does not.
	maxSide       = 65_535
	thumbnailSide = 320
	roughSide     = 3 * thumbnailSide

	// maxImageBytes bounds the memory of a picture's pixels while it is decoded.
	maxImageBytes = 128 << 20
	// smallImageBytes is as much of that as needs no care.
	smallImageBytes = 32 << 20
)

// errTooCostly is a decoder's answer for a picture that would pass maxImageBytes.
var errTooCostly = errors.New("too costly to decode")

// format is how one image type is read.
type format struct {
	config func(io.Reader) (image.Config, error)
	// decode returns the first frame.
	decode func(*io.SectionReader) (image.Image, error)
}

var formats = map[Type]format{
	JPEG: {jpeg.DecodeConfig, decodeJPEG},
	PNG:  {png.DecodeConfig, decodePNG},
	GIF:  {gif.DecodeConfig, func(r *io.SectionReader) (image.Image, error) { return gif.Decode(r) }},
	WebP: {webp.DecodeConfig, decodeWebP},
}

// readImage takes the cheap steps first, so that a bomb is known by its header.
func (r *Report) readImage(file *io.SectionReader, turned orientation) error {
	format := formats[r.Type]
	config, err := format.config(rewound(file))
	if err != nil {
		return errUnfit
	}
	if pixels(config) == 0 || tooLarge(config) {
		return errUnfit
	}

	r.Width, r.Height = turned.swapped(config.Width, config.Height)
	if pixels(config)*4 > smallImageBytes {
		defer debug.FreeOSMemory() // or the next picture would be decoded beside this one
	}

	picture, err := format.decode(rewound(file))
	if errors.Is(err, errTooCostly) {
		return nil // It is kept without a preview.
	}
	if err != nil {
		return errUnfit
	}
	if picture.Bounds().Empty() {
		return errUnfit
	}
	return r.preview(picture, turned)
}

func tooLarge(c image.Config) bool {
	return max(c.Width, c.Height) > maxSide || pixels(c) > maxPixels
}

func pixels(c image.Config) int64 { return int64(c.Width) * int64(c.Height) }

func (r *Report) preview(picture image.Image, turned orientation) error {
	// A smooth scaler costs time and memory by the source's size, so a rough one goes first.
	rough := fit(picture, roughSide, draw.ApproxBiLinear)
	thumbnail := turned.upright(fit(rough, thumbnailSide, draw.BiLinear))
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, thumbnail, nil); err != nil {
		return fmt.Errorf("encode thumbnail: %w", err)
	}

	hash, err := blurhash.Encode(4, 3, thumbnail)
	if err != nil {
		return fmt.Errorf("encode blurhash: %w", err)
	}
	r.Thumbnail, r.Blurhash = encoded.Bytes(), hash
	return nil
}

// fit shrinks picture into a square, on white because JPEG has no transparency.
func fit(picture image.Image, side int, scaler draw.Scaler) *image.RGBA {
	size := picture.Bounds().Size()
	if longest := max(size.X, size.Y); longest > side {
		size = image.Pt(max(1, size.X*side/longest), max(1, size.Y*side/longest))
	}
	fitted := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(fitted, fitted.Bounds(), image.White, image.Point{}, draw.Src)
	scaler.Scale(fitted, fitted.Bounds(), picture, picture.Bounds(), draw.Over, nil)
	return fitted
}
