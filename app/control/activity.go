package control

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/skep-relay/skep/relay/base/traffic"
	"github.com/skep-relay/skep/relay/core/store"
)

var activityRoutes = []route{
	{"GET /activity", showActivity},
}

const (
	// maxOnline is how many of those online are listed.
	maxOnline = 100
	// onlineMinutes is how long a key that keeps no socket counts as online after a message.
	onlineMinutes = 5
)

// Activity is who is online, and the last hour's traffic. A message is any event that
// a key sent and that was stored in a channel.
type Activity struct {
	// People and Agents count the keys that are online.
	People int `json:"people"`
	Agents int `json:"agents"`
	// Online lists the busiest of them.
	Online       []Online `json:"online"`
	AgentsPaused bool     `json:"agents_paused"`
	// ByPeople and ByAgents are the messages of each minute, ending with the present one.
	ByPeople traffic.Hour `json:"by_people"`
	ByAgents traffic.Hour `json:"by_agents"`
}

// Online is a key that has a socket open, or has just sent a message.
type Online struct {
	Person
	Agent       bool `json:"agent"`
	Connections int  `json:"connections"`
	LastMinute  int  `json:"last_minute"`
	LastHour    int  `json:"last_hour"`
	// Paused is the key's own switch, whatever those of its owner and of all agents say.
	Paused bool `json:"paused"`
}

// Activity returns who is online, and the traffic since the relay opened, up to an hour.
func (c *Client) Activity(ctx context.Context) (Activity, error) {
	return request[Activity](ctx, c, http.MethodGet, "/activity", nil)
}

func showActivity(c *call) (any, error) {
	out, online := Activity{AgentsPaused: c.Settings.Load().AgentsPaused}, c.online()
	out.ByPeople, out.ByAgents = c.Traffic.Totals(c.community.ID, c.Clock.Now())
	for _, o := range online {
		if o.Agent {
			out.Agents++
		}
	}
	out.People = len(online) - out.Agents
	return c.read(func(tx store.Tx) (_ any, err error) {
		out.Online, err = collect(online[:min(len(online), maxOnline)], func(o Online) (Online, error) {
			s, err := tx.Members.Get(o.Pubkey)
			if o.Paused = s.Paused; err == nil {
				o.Person, err = person(tx, o.Pubkey)
			}
			return o, err
		})
		return out, err
	})
}

// online returns what memory knows of those online, the busiest of the hour first. That
// order is steady enough for a row's button to stay under the pointer.
func (c *call) online() []Online {
	now, byKey := c.Clock.Now(), map[string]Online{}
	for _, session := range c.Hub.Sessions(c.community.ID) {
		pass := session.Pass()
		byKey[pass.Key] = Online{Person: Person{Pubkey: pass.Key}, Agent: pass.IsAgent(), Connections: byKey[pass.Key].Connections + 1}
	}
	for sender, hour := range c.Traffic.Senders(c.community.ID, now) {
		if o := byKey[sender.Key]; o.Connections > 0 || hour.Total(onlineMinutes) > 0 {
			o.Pubkey, o.Agent = sender.Key, o.Agent || sender.Agent
			o.LastMinute += hour.PerMinute(now)
			o.LastHour += hour.Total(traffic.Minutes)
			byKey[sender.Key] = o
		}
	}
	return slices.SortedFunc(maps.Values(byKey), func(a, b Online) int {
		return cmp.Or(cmp.Compare(b.LastHour, a.LastHour), cmp.Compare(a.Pubkey, b.Pubkey))
	})
}
