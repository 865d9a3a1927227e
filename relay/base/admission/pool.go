package admission

import "sync"

// Bound is how much of a resource there is, and the most that one member may hold.
type Bound struct{ All, Each int64 }

// Allows reports whether a member who holds own, of a total that is used, may take an amount.
//
// A member who holds as much as is still free gets no more. So the first can take half,
// the next half of the rest, and there is room left for one who holds nothing.
func (b Bound) Allows(amount, own, used int64) bool {
	free := b.All - used
	return amount <= free && own < free && own+amount <= b.Each
}

// Pool counts what each member holds of a resource. The zero Pool is empty, and it is
// safe for concurrent use.
type Pool struct {
	mu   sync.Mutex
	held map[string]int64
	used int64
}

// Take reports whether the member got the amount, which it must then release.
func (p *Pool) Take(member string, amount int64, bound Bound) bool {
	p.mu.Lock()
	defer p.mu.Unlock()

	if !bound.Allows(amount, p.held[member], p.used) {
		return false
	}

	if p.held == nil {
		p.held = map[string]int64{}
	}
	p.held[member] += amount
	p.used += amount
	return true
}

// Release gives back an amount that the member took.
func (p *Pool) Release(member string, amount int64) {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.used -= amount
	p.held[member] -= amount
	if p.held[member] == 0 {
		delete(p.held, member)
	}
}
