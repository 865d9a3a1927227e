package inspect

import (
	"encoding/binary"
	"slices"
	"strings"
)

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	crcSize      = 4
)

// pngRendering holds the chunks that are needed to show a PNG, animated or not.
var pngRendering = strings.Fields(`
	IHDR PLTE IDAT IEND
	cHRM gAMA iCCP cICP sBIT sRGB bKGD hIST tRNS sPLT pHYs
	acTL fcTL fdAT`)

// snapshotKeys name the one text chunk in which Buzz ships an agent or a team as a picture.
var snapshotKeys = []string{"buzz_agent_snapshot", "buzz_team_snapshot"}

func checkPNG(c *cursor) error {
	c.skip(len(pngSignature))
	for hasSnapshot := false; ; {
		size, name := binary.BigEndian.Uint32(c.take(4)), string(c.take(4))
		key, _, _ := strings.Cut(c.peek(int(min(size, 32))), "\x00")
		switch {
		case c.short:
			return errInvalidImage
		case name == "tEXt" && !hasSnapshot && slices.Contains(snapshotKeys, key):
			hasSnapshot = true
		case !slices.Contains(pngRendering, name):
			return errMetadata
		}
		c.skip(int(size) + crcSize)
		if name == "IEND" {
			return c.end()
		}
	}
}
