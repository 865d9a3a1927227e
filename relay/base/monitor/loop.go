package monitor

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// A key is in a loop once LoopSockets of its sockets, each open for less than
// ShortLived, have ended with no gap longer than LoopGap between them.
const (
	LoopSockets = 10
	ShortLived  = time.Minute
	LoopGap     = 2 * time.Minute
)

// maxLoops is how many keys are watched at once.
const maxLoops = 1024

// Loops notices keys that get in and drop out again and again, which no gate refuses.
// The zero value is ready.
type Loops struct {
	mu   sync.Mutex
	runs *simplelru.LRU[string, Run]
}

// Run is one key's short-lived sockets in a row.
type Run struct {
	Sockets     int
	First, Last time.Time
}

// Left notes that a key's socket has ended, and reports whether the key is in a loop.
func (l *Loops) Left(key string, opened, now time.Time) (Run, bool) {
	if now.Sub(opened) >= ShortLived {
		return Run{}, false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.runs == nil {
		l.runs, _ = simplelru.NewLRU[string, Run](maxLoops, nil)
	}

	run, _ := l.runs.Get(key)
	if now.Sub(run.Last) > LoopGap {
		run = Run{First: opened}
	}
	run.Sockets, run.Last = run.Sockets+1, now
	l.runs.Add(key, run)
	return run, run.Sockets >= LoopSockets
}
