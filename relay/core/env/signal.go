package env

import "sync"

// Signal wakes any number of goroutines that wait for something to happen. Its zero value is ready.
type Signal struct {
	mu    sync.Mutex
	count int64
	next  chan struct{} // nil while nobody waits
}

// Fire wakes those who wait. It never blocks.
func (s *Signal) Fire() {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.count++
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}

// Next returns how often the signal has fired, and a channel that closes when it next does.
// Call it before looking at what may change, so that nothing falls between.
func (s *Signal) Next() (int64, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()

	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.count, s.next
}
