package control

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/monitor"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/store"
)

var activityRoutes = []Route{
	uses(api.GetActivity, presenceOf, showActivity),
}

const (
	// maxOnline is how many of those online are listed.
	maxOnline = 100
	// onlineMinutes is how long a key that keeps no socket counts as online after a message.
	onlineMinutes = 5
)

// presence is what memory knows of who is there.
type presence struct {
	hub     *hub.Hub
	traffic *monitor.Traffic
}

func presenceOf(_ *call, relay *daemon.Instance) presence { return presence{relay.Hub, &relay.Traffic} }

func showActivity(c *call, p presence, _ api.None) (api.Activity, error) {
	out := api.Activity{AgentsPaused: settings.AgentsPaused.Get(c.settings)}
	out.ByPeople, out.ByAgents = p.traffic.Totals(c.community.ID, c.now)

	online := p.online(c.community.ID, c.now)
	for _, o := range online {
		if o.Agent {
			out.Agents++
		}
	}
	out.People = len(online) - out.Agents

	err := c.read(func(tx store.Tx) (err error) {
		out.Online, err = collect(online[:min(len(online), maxOnline)], func(o api.Online) (api.Online, error) {
			s, err := tx.Members.Get(o.Pubkey)
			if err != nil {
				return o, err
			}

			o.Paused = s.Paused
			o.Person, err = person(tx, o.Pubkey)
			return o, err
		})
		return err
	})

	return out, err
}

// online lists those online, the busiest of the hour first. That order is steady enough
// for a row's button to stay under the pointer.
func (p presence) online(id community.ID, now time.Time) []api.Online {
	byKey := map[string]api.Online{}
	for _, session := range p.hub.Sessions(id) {
		pass := session.Pass()
		o := byKey[pass.Key]
		o.Pubkey, o.Agent = pass.Key, pass.IsAgent()
		o.Connections++
		byKey[pass.Key] = o
	}

	for sender, hour := range p.traffic.Senders(id, now) {
		if o := byKey[sender.Key]; o.Connections > 0 || hour.Total(onlineMinutes) > 0 {
			o.Pubkey, o.Agent = sender.Key, o.Agent || sender.Agent
			o.LastMinute += hour.PerMinute(now)
			o.LastHour += hour.Total(monitor.Minutes)
			byKey[sender.Key] = o
		}
	}

	return slices.SortedFunc(maps.Values(byKey), func(a, b api.Online) int {
		return cmp.Or(cmp.Compare(b.LastHour, a.LastHour), cmp.Compare(a.Pubkey, b.Pubkey))
	})
}
