// Package mediatest makes pictures and videos for tests, and uploads them.
package mediatest

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
)

// JPEG returns a red picture.
func JPEG(width, height int) []byte {
	return encode(width, height, func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) })
}

// PNG returns a red picture.
func PNG(width, height int) []byte { return encode(width, height, png.Encode) }

// GIF returns a red picture.
func GIF(width, height int) []byte {
	return encode(width, height, func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) })
}

func encode(width, height int, write func(io.Writer, image.Image) error) []byte {
	var file bytes.Buffer
	red := color.Palette{color.RGBA{R: 255, A: 255}}
	if err := write(&file, image.NewPaletted(image.Rect(0, 0, width, height), red)); err != nil {
		panic(err)
	}
	return file.Bytes()
}

// Chunk returns one chunk of a PNG.
func Chunk(name, data string) []byte {
	body := []byte(name + data)
	return slices.Concat(u32(len(data)), body, u32(int(crc32.ChecksumIEEE(body))))
}

// PNGBomb returns the few bytes of a PNG that claims the given size.
func PNGBomb(width, height int) []byte {
	const signatureEnd, headerEnd = 8, 33
	file := PNG(1, 1)
	header := slices.Concat(u32(width), u32(height), file[24:29])
	return slices.Concat(file[:signatureEnd], Chunk("IHDR", string(header)), file[headerEnd:])
}

// Box returns one box of an MP4.
func Box(name string, content ...[]byte) []byte {
	body := slices.Concat(content...)
	return slices.Concat(u32(8+len(body)), []byte(name), body)
}

// FileType is the box with which an MP4 starts.
func FileType() []byte { return Box("ftyp", []byte("isom\x00\x00\x00\x00isom")) }

// Track returns a trak box. The handler is "vide" or "soun".
func Track(handler, codec string, width, height, seconds int) []byte {
	entry := Box(codec, make([]byte, 24), u32(width<<16|height), make([]byte, 50))
	return Box("trak", Box("mdia",
		Box("mdhd", make([]byte, 12), u32(1000), u32(seconds*1000), make([]byte, 4)),
		Box("hdlr", make([]byte, 8), []byte(handler), make([]byte, 13)),
		Box("minf", Box("stbl", Box("stsd", u32(0), u32(1), entry))),
	))
}

// Movie returns an MP4 whose index holds the given boxes. Its media runs to the
// end of the file, so any bytes may be added.
func Movie(index ...[]byte) []byte {
	return slices.Concat(FileType(), Box("moov", index...), u32(0), []byte("mdat"))
}

// MP4 returns a Movie of two seconds and 320x240 pixels.
func MP4() []byte { return Movie(Track("vide", "avc1", 320, 240, 2)) }

func u32(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }
