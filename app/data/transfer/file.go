// Package transfer moves history in and out as JSON Lines, one event to a line, and
// writes transcripts. Both ways go in small steps, so that a relay serves on meanwhile.
package transfer

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unicode"

	"github.com/tidwall/gjson"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skep-relay/skep/relay/protocol"
)

// MaxLineBytes leaves room for the longest content, however it is escaped.
const MaxLineBytes = 2 << 20

// The fields that a line may have beside the event's own.
const (
	keptInField = "kept_in"
	citedField  = "cited"
)

// parsed is what a line says.
type parsed struct {
	event  *protocol.Event
	keptIn string   // a channel's id, or ""
	cited  []string // channels' ids
}

// spool keeps events on disk, so that they can be read back in another order.
type spool struct {
	file *os.File
	w    *bufio.Writer
	size int64
}

// span is where an event is in a spool.
type span struct {
	offset int64
	length int
}

func newSpool(dir string) (*spool, error) {
	file, err := os.CreateTemp(dir, "import-*")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // Where the system allows it, not even a crash leaves the file behind.
	return &spool{file: file, w: bufio.NewWriter(file)}, nil
}

func (s *spool) put(e *protocol.Event) (span, error) {
	at := span{s.size, len(e.Raw)}
	s.size += int64(at.length)
	_, err := s.w.Write(e.Raw)
	return at, err
}

func (s *spool) get(at span) (*protocol.Event, error) {
	if err := s.w.Flush(); err != nil {
		return nil, err
	}

	raw := make([]byte, at.length)
	if _, err := s.file.ReadAt(raw, at.offset); err != nil {
		return nil, err
	}
	return protocol.ParseStored(raw)
}

func (s *spool) close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}

var errLongLine = fmt.Errorf("the line is longer than %d bytes", MaxLineBytes)

// eachLine visits the lines that are not blank, each with what it says or else its fault.
func eachLine(r io.Reader, visit func(number int, line parsed, fault error) error) error {
	lines := bufio.NewReaderSize(transform.NewReader(r, textunicode.BOMOverride(transform.Nop)), MaxLineBytes+1)
	for number, last := 1, false; !last; number++ {
		var line parsed
		var fault error
		text, err := lines.ReadSlice('\n')
		for errors.Is(err, bufio.ErrBufferFull) {
			fault = errLongLine
			_, err = lines.ReadSlice('\n')
		}
		if errors.Is(err, io.EOF) {
			last = true
		} else if err != nil {
			return err
		}
		if fault == nil {
			text = bytes.TrimFunc(text, isPadding)
			if len(text) == 0 {
				continue
			}
			line, fault = parseLine(text)
		}

		if err := visit(number, line, fault); err != nil {
			return err
		}
	}
	return nil
}

// isPadding includes the byte-order mark, which files that were joined have in the middle.
func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }

func parseLine(text []byte) (parsed, error) {
	home := gjson.GetBytes(text, keptInField)
	keptIn := protocol.ChannelID(home.Str)
	var cited []string
	for _, id := range gjson.GetBytes(text, citedField).Array() {
		cited = append(cited, protocol.ChannelID(id.Str))
	}

	switch e, err := protocol.ParseEvent(text); {
	case text[0] == '[':
		return parsed{}, errors.New(`a JSON array; "jq -c '.[]'" puts each event on a line of its own`)
	case err != nil:
		return parsed{}, fmt.Errorf("not one event: %w", err)
	case len(e.Raw) > MaxLineBytes:
		return parsed{}, errLongLine
	case home.Exists() && keptIn == "":
		return parsed{}, errors.New(keptInField + " must hold a channel's UUID")
	case slices.Contains(cited, ""):
		return parsed{}, errors.New(citedField + " must hold channels' UUIDs")
	default:
		return parsed{e, keptIn, cited}, nil
	}
}
