package workflow

import (
	"fmt"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

// A workflow's message can wake an agent whose answer triggers the workflow again, at
// a pace that no rate limit would notice. So a workflow stops answering after MaxEchoes
// such triggers in a row, each within EchoWindow of the last, until a person triggers
// it or EchoWindow passes.
const (
	MaxEchoes  = 20
	EchoWindow = 5 * time.Minute
)

var loopStopped = fmt.Sprintf("stopped a loop: agents triggered it %d times in a row; it ignores them for %.0f minutes",
	MaxEchoes, EchoWindow.Minutes())

// countEcho returns the place of the act's event in a row of echoes, or 0 if it is none.
func (r Rules) countEcho(w *Workflow) (int, error) {
	since := r.Now.Add(-EchoWindow).Unix()
	echo, err := r.isEcho(since)
	if err != nil {
		return 0, err
	}
	if !echo && w.Echoes == 0 {
		return 0, nil
	}

	if !echo || w.EchoedAt <= since {
		w.Echoes = 0
	}
	if w.Echoes > MaxEchoes {
		return w.Echoes + 1, nil
	}
	if echo {
		w.Echoes, w.EchoedAt = w.Echoes+1, r.Now.Unix()
	}
	return w.Echoes, r.Store.Put(w)
}

// isEcho reports whether the event's author is an agent, or is answering a workflow as
// one would: not every agent is known to be one.
func (r Rules) isEcho(since int64) (bool, error) {
	e := r.Event
	standing, err := r.Membership.Store.Get(e.PubKey)
	if err != nil {
		return false, err
	}
	if standing.Owner != "" {
		return true, nil
	}

	role, err := r.Messages.Store.Role(e.Channel, e.PubKey)
	if err != nil {
		return false, err
	}
	if role == channel.Bot {
		return true, nil
	}

	posts, err := history.Entries(r.Messages.Events, protocol.Filter{
		Kinds: []int{protocol.KindMessage}, Authors: []string{r.RelayKey}, Since: since,
		Tags: map[string][]string{"p": {e.PubKey}, "h": {e.Channel}},
	}, MaxEchoes)
	return slices.ContainsFunc(posts, func(post *history.Entry) bool {
		return slices.Contains(message.Mentioned(post.Event), e.PubKey) || slices.Contains(e.Values("e"), post.ID)
	}), err
}
