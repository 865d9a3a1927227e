package inspect

import (
	"bufio"
	"io"
)

// cursor walks an image's structure in constant memory. Past the end it yields
// zeros and sets short, so that a walk need test for the end only once a turn.
type cursor struct {
	r     *bufio.Reader
	short bool
}

func newCursor(r io.Reader) *cursor { return &cursor{r: bufio.NewReader(r)} }

// peek returns up to n coming bytes without passing them.
func (c *cursor) peek(n int) string {
	coming, _ := c.r.Peek(n) // Fewer bytes are the answer at the end.
	return string(coming)
}

func (c *cursor) take(n int) []byte {
	taken := make([]byte, n)
	if _, err := io.ReadFull(c.r, taken); err != nil {
		c.short = true
	}
	return taken
}

func (c *cursor) byte() byte {
	b, err := c.r.ReadByte()
	if err != nil {
		c.short = true
	}
	return b
}

func (c *cursor) skip(n int) {
	if _, err := c.r.Discard(n); err != nil {
		c.short = true
	}
}
