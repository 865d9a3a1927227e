package client

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

// mark is a place in a feed. A time alone could not be one, since a message may arrive
// after others that are dated later. So a mark also sums the ids that were behind it: if
// the relay's messages of those times add up to the same, none has come since.
type mark struct {
	horizon int64 // nothing that is still to come is dated before this
	latest  int64 // nothing behind the mark is dated after this
	// sums are of the messages dated before latest, and of those dated in that second,
	// where a latecomer is likeliest. Nil takes them all to be behind the mark.
	sums *[2]uint32
}

const cursorFormat = "%x-%x-%x-%x"

// markAfter returns the place after the messages seen, which maps ids to times.
func markAfter(horizon int64, seen map[string]int64) mark {
	m := mark{horizon: horizon, sums: new([2]uint32)}
	for _, at := range seen {
		m.latest = max(m.latest, at)
	}

	for id, at := range seen {
		m.sums[m.part(at)] += checksum(id)
	}
	return m
}

func checksum(id string) uint32 { return crc32.ChecksumIEEE([]byte(id)) }

func (m mark) part(at int64) int {
	if at < m.latest {
		return 0
	}
	return 1
}

// behind returns those of the messages since the horizon, given the newest first, that are
// surely behind the mark: in each part, the earliest ones if they add up to its sum.
func (m mark) behind(events []*protocol.Event) (old []*protocol.Event) {
	var unsure [2][]*protocol.Event
	var sums [2]uint32
	for _, e := range slices.Backward(events) {
		if e.Time() > m.latest {
			continue
		}

		i := m.part(e.Time())
		unsure[i] = append(unsure[i], e)
		sums[i] += checksum(e.ID)
		if m.sums == nil || m.sums[i] == sums[i] {
			old = append(old, unsure[i]...)
			unsure[i] = nil
		}
	}
	return old
}

func (m mark) String() string {
	return fmt.Sprintf(cursorFormat, m.horizon, m.latest, m.sums[0], m.sums[1])
}

var errNotCursor = errors.New("that is not a cursor: give one from an earlier answer, or none")

func parseMark(cursor string) (mark, error) {
	cursor = strings.ToLower(strings.TrimSpace(cursor))
	m := mark{sums: new([2]uint32)}
	if _, err := fmt.Sscanf(cursor, cursorFormat, &m.horizon, &m.latest, &m.sums[0], &m.sums[1]); err != nil {
		return mark{}, errNotCursor
	}
	if m.horizon < 0 || m.String() != cursor {
		return mark{}, errNotCursor
	}
	return m, nil
}
