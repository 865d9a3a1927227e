package monitor

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/skep-relay/skep/relay/base/community"
)

const (
	// Minutes is how far back the counts go.
	Minutes = 60
	// maxKeys is how many keys are counted; the one that has been silent longest gives way.
	maxKeys = 10_000
)

// Hour holds a count for each minute of the clock, ending with the present one.
type Hour [Minutes]int32

// Total returns the sum of the last n minutes.
func (h *Hour) Total(n int) (total int) {
	for _, count := range h[Minutes-n:] {
		total += int(count)
	}
	return total
}

// PerMinute returns the count in the 60 seconds before now, taking the messages of
// the previous minute to be evenly spread.
func (h *Hour) PerMinute(now time.Time) int {
	return int(h[Minutes-1]) + (int(h[Minutes-2])*(60-now.Second())+30)/60
}

// series is an Hour that ends at a minute since 1970.
type series struct {
	hour Hour
	end  int64
}

// at moves the series on to now. A clock that was set back shifts nothing.
func (s *series) at(now time.Time) *Hour {
	minute := now.Unix() / 60
	if passed := min(minute-s.end, Minutes); passed > 0 {
		clear(s.hour[copy(s.hour[:], s.hour[passed:]):])
	}
	s.end = minute
	return &s.hour
}

// Sender is a key in a community.
type Sender struct {
	Community community.ID
	Key       string
	Agent     bool
}

// Traffic holds the counts. The zero value is empty.
type Traffic struct {
	mu     sync.Mutex
	totals map[Sender]*series // by a Sender without its Key
	keys   *simplelru.LRU[Sender, *series]
}

// Count notes one message.
func (m *Traffic) Count(from Sender, now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	own, known := m.senders().Get(from)
	if !known {
		own = &series{}
		m.keys.Add(from, own)
	}
	own.at(now)[Minutes-1]++
	m.total(from.Community, from.Agent).at(now)[Minutes-1]++
}

// Totals returns what a community's people and its agents have sent.
func (m *Traffic) Totals(id community.ID, now time.Time) (people, agents Hour) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return *m.total(id, false).at(now), *m.total(id, true).at(now)
}

// Senders returns what each key of a community has sent, if anything.
func (m *Traffic) Senders(id community.ID, now time.Time) map[Sender]Hour {
	m.mu.Lock()
	defer m.mu.Unlock()
	hours := map[Sender]Hour{}
	for _, sender := range m.senders().Keys() {
		if own, _ := m.keys.Peek(sender); sender.Community == id && *own.at(now) != (Hour{}) {
			hours[sender] = own.hour
		}
	}
	return hours
}

func (m *Traffic) senders() *simplelru.LRU[Sender, *series] {
	if m.keys == nil {
		m.keys, _ = simplelru.NewLRU[Sender, *series](maxKeys, nil)
	}
	return m.keys
}

func (m *Traffic) total(id community.ID, agents bool) *series {
	all := Sender{Community: id, Agent: agents}
	if m.totals == nil {
		m.totals = map[Sender]*series{}
	}
	if m.totals[all] == nil {
		m.totals[all] = &series{}
	}
	return m.totals[all]
}
