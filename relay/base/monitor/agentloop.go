package monitor

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// CauseAgentLoop is the door log's cause for an agent that went over a limit while it was in a loop.
const CauseAgentLoop protocol.Cause = "agent_loop"

// Agents are in a loop once they have taken LoopTurns turns in a channel, with no person's message
// between and no silence longer than LoopGap. It is remembered for LoopMemory after their last turn.
const (
	LoopTurns  = 30
	LoopMemory = 10 * time.Minute
)

const (
	// bystanderTurns is how often an agent can speak during a loop, and not be part of it.
	bystanderTurns = 2
	// maxSpeakers is how many agents are told apart in one channel.
	maxSpeakers = 64
)

// AgentLoop is agents that keep answering each other in a channel.
type AgentLoop struct {
	Channel     string
	Agents      []string // sorted
	Messages    int
	First, Last time.Time
}

type place struct {
	community community.ID
	channel   string
}

// exchange is what agents have said in a channel. A turn is a message after another agent's.
type exchange struct {
	first, last time.Time // of its turns
	speaker     string
	messages    int
	turns       int
	turnsOf     map[string]int
}

func (x *exchange) isLoop(now time.Time) bool {
	return x.turns >= LoopTurns && now.Sub(x.last) <= LoopMemory
}

// AgentLoops notices agents that keep each other going, at any pace. The zero value is ready.
type AgentLoops struct {
	mu        sync.Mutex
	exchanges *simplelru.LRU[place, *exchange]
}

// Said notes a message in a channel.
func (l *AgentLoops) Said(from Sender, channel string, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()

	where := place{from.Community, channel}
	x, known := l.all().Get(where)
	if !from.Agent {
		if known && !x.isLoop(now) { // a person who says "stop" has not stopped a loop
			l.exchanges.Remove(where)
		}
		return
	}

	if !known || now.Sub(x.last) > LoopGap {
		x = &exchange{first: now, turnsOf: map[string]int{}}
		l.exchanges.Add(where, x)
	}

	x.messages++
	if from.Key == x.speaker {
		return
	}

	x.speaker, x.last = from.Key, now
	x.turns++
	if x.turnsOf[from.Key] > 0 || len(x.turnsOf) < maxSpeakers {
		x.turnsOf[from.Key]++
	}
}

// In returns a community's loops, the oldest first.
func (l *AgentLoops) In(id community.ID, now time.Time) (loops []AgentLoop) {
	l.mu.Lock()
	defer l.mu.Unlock()

	for _, where := range l.all().Keys() {
		x, _ := l.exchanges.Peek(where)
		if where.community != id || !x.isLoop(now) {
			continue
		}

		loop := AgentLoop{Channel: where.channel, Messages: x.messages, First: x.first, Last: x.last}
		for key, turns := range x.turnsOf {
			if turns > bystanderTurns {
				loop.Agents = append(loop.Agents, key)
			}
		}
		slices.Sort(loop.Agents)
		if len(loop.Agents) > 1 {
			loops = append(loops, loop)
		}
	}

	slices.SortFunc(loops, func(a, b AgentLoop) int {
		return cmp.Or(a.First.Compare(b.First), cmp.Compare(a.Channel, b.Channel))
	})
	return loops
}

// Of returns the loop that a key is in, if any.
func (l *AgentLoops) Of(id community.ID, key string, now time.Time) (AgentLoop, bool) {
	for _, loop := range l.In(id, now) {
		if slices.Contains(loop.Agents, key) {
			return loop, true
		}
	}
	return AgentLoop{}, false
}

func (l *AgentLoops) all() *simplelru.LRU[place, *exchange] {
	if l.exchanges == nil {
		l.exchanges, _ = simplelru.NewLRU[place, *exchange](maxLoops, nil)
	}
	return l.exchanges
}
