package lan

import "time"

// LookEvery is how often a Sharer looks for what the system does not announce: a power cable, a
// port that has come free, another router at the same address.
const LookEvery = 30 * time.Second

// watch starts or stops following the networks. The caller holds s.mu.
func (s *Sharer) watch(on bool) {
	switch {
	case on && s.stopWatching == nil:
		s.ticker.Reset(LookEvery)
		s.stopWatching = s.listenToSystem()

	case !on && s.stopWatching != nil:
		s.ticker.Stop()
		s.stopWatching()
		s.stopWatching = nil
	}
}

func (s *Sharer) listenToSystem() (stop func()) {
	if s.opts.Watch == nil || s.opts.Serve == nil {
		return func() {}
	}

	stop, err := s.opts.Watch(s.changed)
	if err != nil {
		s.opts.Log.Warn("a change of network will be noticed late", "error", err)
		return func() {}
	}

	return stop
}

// changed acts on the system's news. After sleep an interface may look the same, but be out of
// its multicast group, or on another network.
func (s *Sharer) changed(woke bool) {
	s.mu.Lock()
	defer s.mu.Unlock()

	if woke {
		s.announcer.stop()
		s.trusted = nil
	}

	s.refresh()
}
