package admission

import (
	"errors"
	"io"
	"sync"
)

// blockSize is also the most that a caller holds beyond the weight of its place.
const blockSize = 4 << 10

type block [blockSize]byte

// A message arrives in blocks, which its place gives back the moment that it is put out. A flood
// would otherwise make garbage faster than Go collects it, or than the readers wake to drop it.
var blocks = sync.Pool{New: func() any { return new(block) }}

var errPutOut = errors.New("put out of the lobby")

// ReadAll reads a message to its end, and adds its bytes to the place's weight as they come.
// An empty message is not nil.
func (p *Place) ReadAll(r io.Reader) ([]byte, error) {
	for size := 0; ; {
		b := blocks.Get().(*block)
		n, err := b.fill(r)
		size += n

		switch {
		case !p.keep(b, n):
			return nil, errPutOut
		case err == io.EOF: //nolint:errorlint // As in io.ReadAll, only a bare one is the end.
			return p.join(size)
		case err != nil:
			return nil, err
		}
	}
}

// fill differs from io.ReadFull in keeping a message's end apart from one that was cut short.
func (b *block) fill(r io.Reader) (filled int, err error) {
	for filled < len(b) && err == nil {
		var n int
		n, err = r.Read(b[filled:])
		filled += n
	}
	return filled, err
}

// keep takes a block of which some is used, and reports whether the place is still in.
func (p *Place) keep(b *block, used int) bool {
	p.lobby.mu.Lock()
	defer p.lobby.mu.Unlock()

	p.held = append(p.held, b)
	p.grow(used)
	return p.element != nil
}

func (p *Place) join(size int) ([]byte, error) {
	p.lobby.mu.Lock()
	held := p.held
	p.held = nil
	p.lobby.mu.Unlock()

	if held == nil {
		return nil, errPutOut
	}
	defer giveBack(held)

	message := make([]byte, size)
	for i, b := range held {
		copy(message[i*blockSize:], b[:])
	}
	return message, nil
}

func giveBack(held []*block) {
	for _, b := range held {
		blocks.Put(b)
	}
}
