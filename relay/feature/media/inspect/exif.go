package inspect

import (
	"cmp"
	"encoding/binary"
	"image"
	"io"
	"slices"
)

// Tags and sizes from the Exif standard, CIPA DC-008.
const (
	tagLatitude    = 0x0002
	tagOrientation = 0x0112
	tagGPS         = 0x8825

	entrySize    = 12
	rationalSize = 8
	maxEntries   = 512
)

// exif is a place in a file at which Exif seems to start. If it does not, it has no tags.
type exif struct {
	file  io.ReaderAt
	start int64
	order binary.ByteOrder
}

func (e exif) compare(other exif) int { return cmp.Compare(e.start, other.start) }

// read yields zeros past the end of the file.
func (e exif) read(offset uint32, size int) []byte {
	data := make([]byte, size)
	_, _ = e.file.ReadAt(data, e.start+int64(offset))
	return data
}

// value returns the four bytes of a tag's value, in the directory to which pointer leads, or nil.
func (e exif) value(pointer []byte, tag uint16) []byte {
	if pointer == nil {
		return nil
	}

	directory := e.order.Uint32(pointer)
	count := int(e.order.Uint16(e.read(directory, 2)))
	if count > maxEntries {
		return nil
	}

	for entry := range slices.Chunk(e.read(directory+2, count*entrySize), entrySize) {
		if e.order.Uint16(entry) == tag {
			return entry[8:]
		}
	}
	return nil
}

// root points to the first directory.
func (e exif) root() []byte { return e.read(4, 4) }

// hasLocation passes over a latitude of zeros, which phones write when they have or share none.
func (e exif) hasLocation() bool {
	latitude := e.value(e.value(e.root(), tagGPS), tagLatitude)
	if latitude == nil {
		return false
	}

	for part := range slices.Chunk(e.read(e.order.Uint32(latitude), 3*rationalSize), rationalSize) {
		if e.order.Uint32(part) != 0 {
			return true
		}
	}
	return false
}

func (e exif) orientation() orientation {
	value := e.value(e.root(), tagOrientation)
	if value == nil {
		return orientation{}
	}
	return orientations[e.order.Uint16(value)]
}

// orientation is what puts a stored picture the right way up: mirror it, then swap its axes.
type orientation struct{ mirrorX, mirrorY, swap bool }

var orientations = map[uint16]orientation{
	2: {mirrorX: true},
	3: {mirrorX: true, mirrorY: true},
	4: {mirrorY: true},
	5: {swap: true},
	6: {mirrorY: true, swap: true},
	7: {mirrorX: true, mirrorY: true, swap: true},
	8: {mirrorX: true, swap: true},
}

func (o orientation) swapped(x, y int) (int, int) {
	if o.swap {
		return y, x
	}
	return x, y
}

func (o orientation) upright(stored *image.RGBA) *image.RGBA {
	size := stored.Bounds().Size()
	shown := image.NewRGBA(image.Rectangle{Max: image.Pt(o.swapped(size.X, size.Y))})
	for y := range size.Y {
		for x := range size.X {
			toX, toY := o.swapped(mirrored(o.mirrorX, x, size.X), mirrored(o.mirrorY, y, size.Y))
			shown.SetRGBA(toX, toY, stored.RGBAAt(x, y))
		}
	}
	return shown
}

func mirrored(mirror bool, at, length int) int {
	if mirror {
		return length - 1 - at
	}
	return at
}
