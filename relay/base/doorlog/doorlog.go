// Package doorlog is the log of who was turned away, and the real reason. Callers get
// a coarse text; the operator reads this. Anyone can add to it, so it is bounded,
// lives only in memory, and holds no secret.
package doorlog

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// Knock is what makes refusals alike.
type Knock struct {
	Community community.ID // 0 if the host was unknown
	Cause     protocol.Cause
	Key       string
	Address   string // the caller's
	Origin    string // the web page that called, if one did
	Subject   string
}

// Entry is a run of like refusals.
type Entry struct {
	Knock
	Detail      string // of the latest
	Count       int
	First, Last time.Time
}

// perCause is how many entries each cause keeps, so that a flood of one kind of
// refusal hides no other.
const perCause = 50

// Log holds the latest entries. The zero value is empty.
type Log struct {
	mu     sync.Mutex
	causes map[protocol.Cause]*simplelru.LRU[Knock, *Entry]
}

// Record notes a refusal.
func (l *Log) Record(knock Knock, detail string, at time.Time) {
	knock = knock.clipped()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.causes == nil {
		l.causes = map[protocol.Cause]*simplelru.LRU[Knock, *Entry]{}
	}

	entries := l.causes[knock.Cause]
	if entries == nil {
		entries, _ = simplelru.NewLRU[Knock, *Entry](perCause, nil)
		l.causes[knock.Cause] = entries
	}

	entry, seen := entries.Get(knock)
	if !seen {
		entry = &Entry{Knock: knock, First: at}
		entries.Add(knock, entry)
	}
	entry.Detail, entry.Last = clip(detail), at
	entry.Count++
}

// Forget drops the entry of a knock, if there is one.
func (l *Log) Forget(knock Knock) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if entries := l.causes[knock.Cause]; entries != nil {
		entries.Remove(knock.clipped())
	}
}

func (k Knock) clipped() Knock {
	k.Origin, k.Subject = clip(k.Origin), clip(k.Subject)
	return k
}

func clip(text string) string { return fmt.Sprintf("%.400s", text) }

// Entries returns every entry, the latest first.
func (l *Log) Entries() []Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	var all []Entry
	for _, entries := range l.causes {
		for _, entry := range entries.Values() {
			all = append(all, *entry)
		}
	}
	slices.SortFunc(all, func(a, b Entry) int { return b.Last.Compare(a.Last) })
	return all
}
