package client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"

	"github.com/gofrs/flock"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/protocol"
)

// place is exactly how far a reader has come. A message may arrive after others that are dated
// later, so it is the ids of all that were dealt with, back to a time before which none can still come.
type place struct {
	reader  string // a public key
	horizon int64
	done    map[string]int64 // the times of the events since the horizon
	unsent  *record          // the latest, if it has a reply that the relay may not have yet
}

// record is one line of a cursor file. The first names the reader, and each later one is a step forward.
type record struct {
	Reader  string          `json:"cursor_of,omitempty"`
	Horizon int64           `json:"since,omitempty"`
	Done    string          `json:"done,omitempty"`
	Time    int64           `json:"created_at,omitempty"`
	Reply   *protocol.Event `json:"reply,omitempty"`
	// To is the message that Reply answers, which Done is too unless that is an edit.
	To string `json:"to,omitempty"`
}

func (p *place) apply(r record) {
	if r.Done == "" {
		p.horizon = max(p.horizon, r.Horizon)
		maps.DeleteFunc(p.done, func(_ string, at int64) bool { return at < p.horizon })
		return
	}

	p.done[r.Done], p.unsent = r.Time, nil
	if r.Reply != nil {
		p.unsent = &r
	}
}

var errNotCursorFile = errors.New("it is not a cursor file")

// parsePlace reads up to the first line that is not whole, as a crash may leave the last.
func parsePlace(data []byte) (*place, error) {
	lines := json.NewDecoder(bytes.NewReader(data))

	var first record
	if err := lines.Decode(&first); err != nil {
		return nil, errNotCursorFile
	}
	if !protocol.IsID(first.Reader) {
		return nil, errNotCursorFile
	}

	p := &place{reader: first.Reader, horizon: max(first.Horizon, 0), done: map[string]int64{}}
	for {
		var r record
		if lines.Decode(&r) != nil {
			return p, nil //nolint:nilerr // the end, or as good as that
		}
		p.apply(r)
	}
}

func (p *place) encode() []byte {
	text := line(record{Reader: p.reader, Horizon: p.horizon})
	for id, at := range p.done {
		text = append(text, line(record{Done: id, Time: at})...)
	}
	if p.unsent != nil {
		text = append(text, line(*p.unsent)...)
	}
	return text
}

func line(r record) []byte { return []byte(protocol.JSON(r) + "\n") }

// spareBytes is how far a cursor file grows past twice its last whole size, before it is written anew.
const spareBytes = 64 << 10

// cursorFile keeps a place across crashes, for one process at a time. A step costs one short write.
type cursorFile struct {
	*place // nil until the file has one

	path    string
	lock    *flock.Flock
	file    *os.File // open for appending
	room    int      // how many more bytes may be appended
	failure error    // after one, no step is taken: the file would have a gap
}

func openCursorFile(path, reader string) (*cursorFile, error) {
	c := &cursorFile{path: path, lock: flock.New(path + ".lock")}
	locked, err := c.lock.TryLock()
	if err != nil {
		return nil, c.explain(err)
	}
	if !locked {
		return nil, c.explain(errors.New("another skep is using it"))
	}

	if err := c.read(reader); err != nil {
		return nil, errors.Join(c.explain(err), c.close())
	}
	return c, nil
}

func (c *cursorFile) read(reader string) error {
	data, err := os.ReadFile(c.path)
	if err != nil {
		return datadir.UnlessGone(err)
	}

	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if len(data) == 0 {
		return nil
	}

	if c.place, err = parsePlace(data); err != nil {
		return err
	}
	if c.reader != reader {
		return fmt.Errorf("it is the cursor of another key, %s; delete it, or name another file",
			protocol.Npub(c.reader))
	}
	return nil
}

// rewrite replaces the file with the shortest one that holds the place.
func (c *cursorFile) rewrite() (err error) {
	if err := c.closeFile(); err != nil { // Windows replaces no file that is open.
		return err
	}

	text := c.encode()
	if err := datadir.WriteFile(c.path, text); err != nil {
		return err
	}

	c.room = len(text) + spareBytes
	c.file, err = os.OpenFile(c.path, os.O_WRONLY|os.O_APPEND, 0)
	return err
}

// step records a step. It outlasts the process, and one with a reply outlasts a power cut too.
func (c *cursorFile) step(r record) error {
	if c.failure == nil {
		c.apply(r)
		c.failure = c.explain(c.write(r))
	}
	return c.failure
}

func (c *cursorFile) write(r record) error {
	text := line(r)
	c.room -= len(text)
	if c.room < 0 {
		return c.rewrite()
	}

	if _, err := c.file.Write(text); err != nil {
		return err
	}
	if r.Reply != nil {
		return c.file.Sync()
	}
	return nil
}

func (c *cursorFile) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot keep the cursor in %s: %w", c.path, problem.WithoutPath(err))
}

func (c *cursorFile) closeFile() error {
	file := c.file
	if file == nil {
		return nil
	}

	c.file = nil
	return file.Close()
}

func (c *cursorFile) close() error { return cmp.Or(c.closeFile(), c.lock.Unlock()) }
