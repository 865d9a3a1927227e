package inspect

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"io"
)

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	crcSize      = 4
)

// pngHeader is the IHDR chunk.
type pngHeader struct {
	Width, Height                                 uint32
	Depth, Colour, Compression, Filter, Interlace byte
}

// pixelBits returns the size of a pixel in the file.
func (h pngHeader) pixelBits() int {
	samples := map[byte]int{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
	return samples[h.Colour] * int(h.Depth)
}

// decodePNG decodes a small picture whole. A large one is thinned first, since a few
// kilobytes of PNG can hold hundreds of megabytes of pixels.
func decodePNG(file *io.SectionReader) (image.Image, error) {
	c := newCursor(rewound(file))
	c.skip(len(pngSignature) + chunkHeaderSize)

	var header pngHeader
	if err := binary.Read(c.r, binary.BigEndian, &header); err != nil {
		return nil, err
	}

	pixelBytes := int64(max(4, header.Depth/2))
	if int64(header.Width)*int64(header.Height)*pixelBytes <= smallImageBytes {
		return png.Decode(file)
	}

	thin, err := thinPNG(c, header)
	if err != nil {
		return nil, err
	}
	return png.Decode(thin)
}

// thinPNG returns a PNG of evenly spaced pixels of the one whose header c has just passed.
// It holds two rows at a time.
func thinPNG(c *cursor, header pngHeader) (io.Reader, error) {
	data := &pngData{c: c}
	rows, err := zlib.NewReader(data)
	if err != nil {
		return nil, err
	}

	width, height := int(header.Width), int(header.Height)
	if header.Interlace != 0 { // Its first pass is a picture of every eighth pixel.
		width, height = divideUp(width, 8), divideUp(height, 8)
	}

	step := divideUp(max(width, height), roughSide)
	pixels, err := thinRows(rows, width, height, header.pixelBits(), step)
	if err != nil {
		return nil, err
	}

	header.Width, header.Height = uint32(divideUp(width, step)), uint32(divideUp(height, step))
	header.Interlace = 0
	encoded, err := binary.Append(nil, binary.BigEndian, header)
	if err != nil {
		return nil, err
	}

	thin := appendChunk([]byte(pngSignature), "IHDR", encoded)
	thin = append(thin, data.colours...)
	thin = appendChunk(thin, "IDAT", pixels)
	return bytes.NewReader(appendChunk(thin, "IEND", nil)), nil
}

// thinRows keeps one in step of the rows, and of the pixels in each, as a PNG's data.
func thinRows(rows io.Reader, width, height, bits, step int) ([]byte, error) {
	var thin bytes.Buffer
	out, _ := zlib.NewWriterLevel(&thin, zlib.NoCompression) // It fails only for an unknown level.

	// A row starts with a byte that names its filter. Zero is none.
	row := make([]byte, 1+divideUp(width*bits, 8))
	above := make([]byte, len(row))
	kept := make([]byte, 1+divideUp(divideUp(width, step)*bits, 8))
	for y := range height {
		row, above = above, row
		if _, err := io.ReadFull(rows, row); err != nil {
			return nil, err
		}
		if err := unfilter(row[0], row[1:], above[1:], divideUp(bits, 8)); err != nil {
			return nil, err
		}
		if y%step != 0 {
			continue
		}

		clear(kept)
		for x := 0; x < width; x += step {
			copyPixel(kept[1:], x/step*bits, row[1:], x*bits, bits)
		}
		if _, err := out.Write(kept); err != nil {
			return nil, err
		}
	}

	err := out.Close()
	return thin.Bytes(), err
}

// copyPixel takes its offsets and size in bits.
func copyPixel(to []byte, toBit int, from []byte, fromBit, bits int) {
	if bits >= 8 {
		copy(to[toBit/8:], from[fromBit/8:][:bits/8])
		return
	}

	pixel := from[fromBit/8] << (fromBit % 8) >> (8 - bits)
	to[toBit/8] |= pixel << (8 - bits - toBit%8)
}

// unfilter undoes a row's filter, by section 9 of the PNG specification.
func unfilter(filter byte, row, above []byte, pixelBytes int) error {
	const none, sub, up, average, paeth = 0, 1, 2, 3, 4
	if filter == none {
		return nil
	}

	for i := range row {
		var left, aboveLeft int
		if i >= pixelBytes {
			left, aboveLeft = int(row[i-pixelBytes]), int(above[i-pixelBytes])
		}

		switch filter {
		case sub:
			row[i] += byte(left)
		case up:
			row[i] += above[i]
		case average:
			row[i] += byte((left + int(above[i])) / 2)
		case paeth:
			row[i] += byte(nearest(left, int(above[i]), aboveLeft))
		default:
			return errUnfit
		}
	}
	return nil
}

// nearest is Paeth's predictor.
func nearest(left, above, aboveLeft int) int {
	guess := left + above - aboveLeft
	distance := func(value int) int { return max(guess-value, value-guess) }

	best := left
	if distance(above) < distance(best) {
		best = above
	}
	if distance(aboveLeft) < distance(best) {
		best = aboveLeft
	}
	return best
}

// pngData reads a PNG's IDAT chunks as one stream, from the end of the header's data.
type pngData struct {
	c       *cursor
	left    int    // of the present chunk
	colours []byte // the chunks of the palette and of transparency, once they are passed
}

func (d *pngData) Read(p []byte) (int, error) {
	const maxColours = 2 << 10
	for d.left == 0 {
		d.c.skip(crcSize)
		size, name := int(binary.BigEndian.Uint32(d.c.take(4))), string(d.c.take(4))
		switch {
		case d.c.short:
			return 0, io.EOF
		case name == "IDAT":
			d.left = size
		case (name == "PLTE" || name == "tRNS") && len(d.colours)+size <= maxColours:
			d.colours = appendChunk(d.colours, name, d.c.take(size))
		default:
			d.c.skip(size)
		}
	}

	n, err := d.c.r.Read(p[:min(len(p), d.left)])
	d.left -= n
	return n, err
}

func appendChunk(file []byte, name string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, name...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}

func divideUp(n, by int) int { return (n + by - 1) / by }
