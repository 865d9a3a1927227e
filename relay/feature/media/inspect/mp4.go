package inspect

import (
	"io"
	"slices"
	"strings"

	"github.com/abema/go-mp4"
)

const (
	maxSeconds   = 600
	maxLongSide  = 3840
	maxShortSide = 2160
	maxBoxes     = 1024
	// maxHeaderBox bounds the boxes that are parsed; sample tables and media are skipped.
	maxHeaderBox = 4096
	// emptyUserData is the size of the user data that ffmpeg writes when it has none.
	emptyUserData = 61
)

// boxChildren lists what each container may hold. Any other box could be a
// camera's private record, so it counts as metadata.
var boxChildren = map[string]string{
	"file": "ftyp moov mdat",
	"moov": "mvhd trak udta",
	"trak": "tkhd edts mdia",
	"edts": "elst",
	"mdia": "mdhd hdlr minf",
	"minf": "vmhd smhd dinf stbl",
	"dinf": "dref",
	"stbl": "stsd stts stss ctts stsc stsz stco co64 sgpd sbgp sdtp",
	"udta": "meta",
	"meta": "hdlr ilst",
}

// padding may stand anywhere: phones blank a box by renaming it, so that no offset moves.
const padding = "free skip wide"

// movie gathers what a walk over an MP4's boxes finds.
type movie struct {
	file    *io.SectionReader
	boxes   int
	indexed bool // The moov box has been seen.
	hasData bool
	tracks  []track
}

type track struct {
	handler, codec string
	width, height  int
	seconds        float64
}

func (r *Report) readVideo(file *io.SectionReader) error {
	m := movie{file: file}
	if err := m.walk("file", 0, uint64(file.Size())); err != nil {
		return err
	}

	video, err := m.videoTrack()
	switch {
	case err != nil:
		return err
	case !m.hasData || video.seconds <= 0 || video.width == 0 || video.height == 0:
		return errInvalidVideo
	case video.seconds > maxSeconds:
		return errVideoTooLong
	case max(video.width, video.height) > maxLongSide || min(video.width, video.height) > maxShortSide:
		return errVideoTooLarge
	}
	r.Width, r.Height, r.Duration = video.width, video.height, video.seconds
	return nil
}

// videoTrack returns the one H.264 track, beside which there may be one of AAC.
func (m *movie) videoTrack() (track, error) {
	codecs := map[string]string{"vide": "avc1", "soun": "mp4a"}
	found := map[string]track{}
	for _, t := range m.tracks {
		codec, known := codecs[t.handler]
		if _, repeated := found[t.handler]; repeated || !known {
			return track{}, errMetadata
		}
		if t.codec != codec {
			return track{}, errCodec
		}
		found[t.handler] = t
	}

	if _, hasSound := found["soun"]; hasSound && len(found) == 1 {
		return track{}, Disallowed("audio/mp4")
	}
	return found["vide"], nil
}

// walk visits the children of parent, which lie between two offsets.
func (m *movie) walk(parent string, offset, end uint64) error {
	allowed := strings.Fields(boxChildren[parent] + " " + padding)
	for offset < end {
		box, err := m.boxAt(offset, end)
		if err != nil {
			return err
		}
		if !slices.Contains(allowed, box.Type.String()) {
			return errMetadata
		}
		if err := m.visit(parent, box); err != nil {
			return err
		}
		offset += box.Size
	}
	return nil
}

func (m *movie) boxAt(offset, end uint64) (*mp4.BoxInfo, error) {
	m.boxes++
	if _, err := m.file.Seek(int64(offset), io.SeekStart); err != nil {
		return nil, errInvalidVideo
	}
	if m.boxes > maxBoxes {
		return nil, errInvalidVideo
	}

	box, err := mp4.ReadBoxInfo(m.file)
	if err != nil {
		return nil, errInvalidVideo
	}
	if box.Size < box.HeaderSize || box.Size > end-offset {
		return nil, errInvalidVideo
	}
	return box, nil
}

func (m *movie) visit(parent string, box *mp4.BoxInfo) error {
	const versionSize, countSize = 4, 4
	name, start, end := box.Type.String(), box.Offset+box.HeaderSize, box.Offset+box.Size
	switch {
	case name == "moov":
		m.indexed = true
	case name == "mdat" && !m.indexed:
		return errNotFastStart
	case name == "mdat":
		m.hasData = true
	case name == "trak":
		m.tracks = append(m.tracks, track{})
	case name == "udta" && box.Size > emptyUserData:
		return errMetadata
	case name == "meta":
		start += versionSize
	case name == "stsd":
		entry, err := m.boxAt(min(start+versionSize+countSize, end), end)
		if err != nil {
			return err
		}
		return m.describeTrack(entry)
	case parent == "mdia" && name != "minf":
		return m.describeTrack(box)
	}

	if _, isContainer := boxChildren[name]; isContainer {
		return m.walk(name, start, end)
	}
	return nil
}

// describeTrack notes what a header box or a sample entry says of the current track.
func (m *movie) describeTrack(box *mp4.BoxInfo) error {
	t := &m.tracks[len(m.tracks)-1]
	if name := box.Type.String(); name != "mdhd" && name != "hdlr" {
		if t.codec = name; name != "avc1" {
			return nil
		}
	}
	if box.Size > maxHeaderBox {
		return errInvalidVideo
	}

	payload, _, err := mp4.UnmarshalAny(m.file, box.Type, box.Size-box.HeaderSize, mp4.Context{})
	if err != nil {
		return errInvalidVideo
	}
	switch payload := payload.(type) {
	case *mp4.Mdhd:
		if payload.Timescale > 0 {
			t.seconds = float64(payload.GetDuration()) / float64(payload.Timescale)
		}
	case *mp4.Hdlr:
		t.handler = string(payload.HandlerType[:])
	case *mp4.VisualSampleEntry:
		t.width, t.height = int(payload.Width), int(payload.Height)
	}
	return nil
}
