package lan

import "time"

// LookEvery is how often a Sharer looks for what the system does not announce, while that matters.
const LookEvery = 30 * time.Second

// watch starts or stops following the networks. The caller holds s.mu.
func (s *Sharer) watch(on bool) {
	switch {
	case on && s.stopWatching == nil:
		s.stopWatching = s.listenToSystem()

	case !on && s.stopWatching != nil:
		s.stopWatching()
		s.stopWatching, s.unwatched = nil, false
	}
}

func (s *Sharer) listenToSystem() (stop func()) {
	if s.opts.Watch == nil || s.opts.Serve == nil {
		s.unwatched = true
		return func() {}
	}

	stop, err := s.opts.Watch(s.changed)
	if err != nil {
		s.opts.Log.Warn("a change of network will be noticed late", "error", err)
		s.unwatched = true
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

// mayChangeUnannounced reports whether sharing rests on something of which netmon, which compares
// interfaces and addresses, says nothing.
func (s *Sharer) mayChangeUnannounced(state State, settings Settings) bool {
	onPowerCable := settings.KeepAwake && (state.Shared || settings.SharedElsewhere)
	onBusyPort := len(state.Problems) > 0

	// Another network may give out the very same address, and a yes must not follow the computer there.
	onRouter := !settings.Everywhere && s.answers.anyYes() && len(state.Networks) > 0

	return s.unwatched || onPowerCable || onBusyPort || onRouter
}

// keepLooking starts or stops the ticker. The caller holds s.mu.
func (s *Sharer) keepLooking(on bool) {
	switch {
	case on && !s.looking:
		s.ticker.Reset(LookEvery)
	case !on:
		s.ticker.Stop()
	}

	s.looking = on
}
