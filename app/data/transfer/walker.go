package transfer

import (
	"slices"

	"github.com/skep-relay/skep/relay/protocol"
)

// walker visits a plan's sorted items, each after those that it cites: a reply may share
// its parent's second, or come from a clock that is behind.
type walker struct {
	*plan
	visit        func(line int, e *protocol.Event) error
	byID         map[shortID]int
	opened, done []bool // by item
}

func (p *plan) walkItems(visit func(line int, e *protocol.Event) error) error {
	n := len(p.items)
	w := walker{p, visit, make(map[shortID]int, n), make([]bool, n), make([]bool, n)}
	for i, it := range slices.Backward(p.items) {
		w.byID[it.id] = i
	}

	for i := range p.items {
		if err := w.reach(i); err != nil {
			return err
		}
	}
	return nil
}

// reach visits an item, and ahead of it all that it rests on.
func (w walker) reach(goal int) error {
	for stack := []int{goal}; len(stack) > 0; {
		top := stack[len(stack)-1]
		if w.done[top] {
			stack = stack[:len(stack)-1]
			continue
		}

		e, err := w.spool.get(w.items[top].span)
		if err != nil {
			return err
		}

		w.opened[top] = true
		if cited := slices.DeleteFunc(w.cited(e), func(i int) bool { return w.opened[i] }); len(cited) > 0 {
			stack = append(stack, cited...)
			continue
		}

		if w.items[top].time != w.items[goal].time {
			if err := w.catchUp(top); err != nil {
				return err
			}
		}

		if err := w.take(top, e); err != nil {
			return err
		}
	}
	return nil
}

// catchUp visits what comes before a message in its second, so that one which is taken out
// of turn does not overtake them. It stops at any that has to wait for another item.
func (w walker) catchUp(message int) error {
	first := message
	for first > 0 && !w.done[first-1] && w.items[first-1].stage == messages &&
		w.items[first-1].time == w.items[message].time {
		first--
	}

	for i := first; i < message; i++ {
		e, err := w.spool.get(w.items[i].span)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(w.cited(e), func(cited int) bool { return !w.done[cited] }) {
			return nil
		}

		if err := w.take(i, e); err != nil {
			return err
		}
	}
	return nil
}

// cited returns the items that an event names.
func (w walker) cited(e *protocol.Event) (items []int) {
	for _, id := range append(e.Values("e"), e.Values("E")...) {
		if i, found := w.byID[shorten(id)]; found {
			items = append(items, i)
		}
	}
	return items
}

func (w walker) take(i int, e *protocol.Event) error {
	w.opened[i], w.done[i] = true, true
	return w.visit(w.items[i].line, e)
}
