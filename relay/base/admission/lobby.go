package admission

import (
	"container/list"
	"sync"
)

// Lobby bounds what is held for callers whose request has not arrived whole, and who so
// cannot be charged yet. When it is full the one who has waited longest is put out: an
// honest request comes in a moment, so stallers push out each other and lock nobody out.
type Lobby struct {
	capacity int

	mu     sync.Mutex
	weight int
	places list.List // of *Place, the oldest first
}

// NewLobby returns a lobby that holds places up to a total weight.
func NewLobby(capacity int) *Lobby { return &Lobby{capacity: capacity} }

// Place is one caller's, until Leave.
type Place struct {
	lobby   *Lobby
	evict   func()
	weight  int
	held    []*block      // what has arrived of its message
	element *list.Element // nil once it is out
}

// Enter takes a place. Evict is called at most once, and never after Leave has returned;
// it must not block or use the lobby.
func (l *Lobby) Enter(weight int, evict func()) *Place {
	l.mu.Lock()
	defer l.mu.Unlock()
	p := &Place{lobby: l, evict: evict}
	p.element = l.places.PushBack(p)
	p.grow(weight)
	return p
}

// Leave gives the place up.
func (p *Place) Leave() {
	p.lobby.mu.Lock()
	defer p.lobby.mu.Unlock()
	p.remove()
}

func (p *Place) grow(weight int) {
	if p.element == nil {
		return
	}
	l := p.lobby
	p.weight += weight
	for l.weight += weight; l.weight > l.capacity; {
		oldest := l.places.Front().Value.(*Place)
		oldest.remove()
		oldest.evict()
	}
}

func (p *Place) remove() {
	if p.element != nil {
		p.lobby.places.Remove(p.element)
		p.lobby.weight -= p.weight
		p.element = nil
	}

	giveBack(p.held)
	p.held = nil
}
