// Package monitor is what the operator sees of a running relay, all of it in memory and bounded:
// the door log of who was turned away and why, the last hour's traffic, and Prometheus series.
// Anyone can add to the door log, so it holds no secret. Series that Buzz has keep its names.
package monitor

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// Attempt is what makes refusals alike.
type Attempt struct {
	Community community.ID // 0 if the host was unknown
	Cause     protocol.Cause
	Key       string
	Address   string // the caller's
	Origin    string // the web page that called, if one did
	Subject   string
}

// DoorEntry is a run of like refusals.
type DoorEntry struct {
	Attempt
	Detail      string // of the latest
	Count       int
	First, Last time.Time
}

// perCause is how many entries each cause keeps, so that a flood of one kind of
// refusal hides no other.
const perCause = 50

// DoorLog holds the latest entries. The zero value is empty.
type DoorLog struct {
	mu     sync.Mutex
	causes map[protocol.Cause]*simplelru.LRU[Attempt, *DoorEntry]
}

// Record notes a refusal.
func (l *DoorLog) Record(attempt Attempt, detail string, at time.Time) {
	attempt = attempt.clipped()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.causes == nil {
		l.causes = map[protocol.Cause]*simplelru.LRU[Attempt, *DoorEntry]{}
	}

	entries := l.causes[attempt.Cause]
	if entries == nil {
		entries, _ = simplelru.NewLRU[Attempt, *DoorEntry](perCause, nil)
		l.causes[attempt.Cause] = entries
	}

	entry, seen := entries.Get(attempt)
	if !seen {
		entry = &DoorEntry{Attempt: attempt, First: at}
		entries.Add(attempt, entry)
	}
	entry.Detail, entry.Last = clip(detail), at
	entry.Count++
}

// Forget drops the entry of an attempt, if there is one.
func (l *DoorLog) Forget(attempt Attempt) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if entries := l.causes[attempt.Cause]; entries != nil {
		entries.Remove(attempt.clipped())
	}
}

func (a Attempt) clipped() Attempt {
	a.Origin, a.Subject = clip(a.Origin), clip(a.Subject)
	return a
}

func clip(text string) string { return fmt.Sprintf("%.400s", text) }

// Entries returns every entry, the latest first.
func (l *DoorLog) Entries() []DoorEntry {
	l.mu.Lock()
	defer l.mu.Unlock()
	var all []DoorEntry
	for _, entries := range l.causes {
		for _, entry := range entries.Values() {
			all = append(all, *entry)
		}
	}
	slices.SortFunc(all, func(a, b DoorEntry) int { return b.Last.Compare(a.Last) })
	return all
}
