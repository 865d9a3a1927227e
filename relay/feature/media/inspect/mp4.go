package inspect

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/abema/go-mp4"
)

const (
	maxBoxes = 1024
	// maxHeaderBox bounds the boxes that are parsed; sample tables and media are skipped.
	maxHeaderBox = 4096
)

// movie gathers what a walk over the boxes of an MP4 or a MOV finds.
type movie struct {
	file   *io.SectionReader
	boxes  int
	tracks []track
}

type track struct {
	handler       string
	width, height int
	turned        orientation
	seconds       float64
}

// readMovie describes the first video track. A movie with only sound is sound.
func (r *Report) readMovie(file *io.SectionReader) error {
	m := movie{file: file}
	if err := m.walk("", 0, uint64(file.Size())); err != nil {
		return err
	}

	if video, found := m.first("vide"); found {
		r.Width, r.Height = video.turned.swapped(video.width, video.height)
		r.Duration = video.seconds
		return nil
	}
	if _, found := m.first("soun"); found {
		r.Type = m4a
		return nil
	}
	return errUnfit
}

func (m *movie) first(handler string) (track, bool) {
	at := slices.IndexFunc(m.tracks, func(t track) bool { return t.handler == handler })
	if at < 0 {
		return track{}, false
	}
	return m.tracks[at], true
}

// walk visits the children of the box at a path, which lie between two offsets. It ends with the index.
func (m *movie) walk(parent string, offset, end uint64) error {
	for offset+mp4.SmallHeaderSize <= end {
		box, err := m.boxAt(offset, end)
		if err != nil {
			return err
		}

		path := parent + "/" + box.Type.String()
		if err := m.visit(path, box); err != nil {
			return err
		}
		if path == "/moov" {
			break
		}
		offset += box.Size
	}
	return nil
}

func (m *movie) boxAt(offset, end uint64) (*mp4.BoxInfo, error) {
	m.boxes++
	if _, err := m.file.Seek(int64(offset), io.SeekStart); err != nil {
		return nil, errUnfit
	}
	if m.boxes > maxBoxes {
		return nil, errUnfit
	}

	box, err := mp4.ReadBoxInfo(m.file)
	if err != nil {
		return nil, errUnfit
	}
	if box.Size < box.HeaderSize || box.Size > end-offset {
		return nil, errUnfit
	}
	return box, nil
}

func (m *movie) visit(path string, box *mp4.BoxInfo) error {
	switch path {
	case "/moov/trak":
		m.tracks = append(m.tracks, track{})
		fallthrough
	case "/moov", "/moov/trak/mdia", "/moov/trak/mdia/minf", "/moov/trak/mdia/minf/stbl":
		return m.walk(path, box.Offset+box.HeaderSize, box.Offset+box.Size)
	case "/moov/trak/tkhd", "/moov/trak/mdia/mdhd", "/moov/trak/mdia/hdlr":
		return m.tracks[len(m.tracks)-1].readHeader(m.file, box)
	case "/moov/trak/mdia/minf/stbl/stsd":
		m.tracks[len(m.tracks)-1].readSize(m.file)
	}
	return nil
}

// readHeader notes what the box at the file's position says of the track.
func (t *track) readHeader(file io.ReadSeeker, box *mp4.BoxInfo) error {
	if box.Size > maxHeaderBox {
		return errUnfit
	}

	payload, _, err := mp4.UnmarshalAny(file, box.Type, box.Size-box.HeaderSize, mp4.Context{})
	if err != nil {
		return errUnfit
	}

	switch payload := payload.(type) {
	case *mp4.Tkhd:
		t.turned.swap = payload.Matrix[0] == 0 && payload.Matrix[1] != 0
	case *mp4.Mdhd:
		if payload.Timescale > 0 {
			t.seconds = float64(payload.GetDuration()) / float64(payload.Timescale)
		}
	case *mp4.Hdlr:
		t.handler = string(payload.HandlerType[:])
	}
	return nil
}

// readSize reads the first sample entry, in which every video codec has its size at the same place.
func (t *track) readSize(entries io.Reader) {
	const sizeAt = 40

	c := newCursor(entries)
	c.skip(sizeAt)
	t.width = int(binary.BigEndian.Uint16(c.take(2)))
	t.height = int(binary.BigEndian.Uint16(c.take(2)))
}
