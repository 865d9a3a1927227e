package workflow

import (
	"slices"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// This file gives each member, with their agents, a share of the room and of the engine's time.

// Waiting is what a queue holds.
type Waiting string

// The queues.
const (
	Schedules Waiting = "schedules" // to be fired
	Steps     Waiting = "steps"     // runs to be taken a step further
	Calls     Waiting = "calls"     // runs whose call waits for others to end
	Finished  Waiting = "finished"  // runs to be pruned, whoever's they were
)

// Queue is the work of one sort that is due for one key's workflows.
type Queue struct {
	Of     Waiting
	Owner  string // "" for Finished
	Member string // whose share it uses; set only in DueWork
}

// DueWork is what there is to do at one moment.
type DueWork struct {
	// Due has at most one queue of each sort for a member: of those of their keys, the one
	// that has waited longest.
	Due []Queue
	// Next is when more will be due, or 0.
	Next int64
}

// DueWork reads what is due at the time of its Membership.
func (a Authority) DueWork(store Store) (DueWork, error) {
	now := a.Membership.Now.Unix()
	queues, err := store.Queues(now)
	if err != nil {
		return DueWork{}, err
	}

	var work DueWork
	for _, q := range queues {
		if q.Of != Finished {
			q.Member, err = a.Member(q.Owner)
			if err != nil {
				return DueWork{}, err
			}
		}

		listed := slices.ContainsFunc(work.Due, func(other Queue) bool {
			return other.Member == q.Member && other.Of == q.Of
		})
		if !listed {
			work.Due = append(work.Due, q)
		}
	}

	work.Next, err = store.NextDue(now)
	return work, err
}

// Member returns whose share a key uses.
func (a Authority) Member(key string) (string, error) {
	pass, err := a.Membership.AdmitAbsent(key)
	if protocol.AsRefusal(err) != nil {
		return key, nil //nolint:nilerr // its runs are about to be cancelled
	}
	return pass.Member(), err
}

// checkRoom refuses a further workflow of the actor's in a channel.
func (r Rules) checkRoom(channelID string, role channel.Role) error {
	n, err := r.Store.CountIn(channelID)
	if err != nil {
		return err
	}
	if n >= MaxPerChannel {
		return protocol.Invalid("a channel has at most %d workflows", MaxPerChannel)
	}
	if r.Operator {
		return nil
	}

	member, err := r.authority().Member(r.Actor)
	if err != nil {
		return err
	}

	used, err := r.Store.ChannelsUsedBy(member, r.HostKey)
	if err != nil {
		return err
	}
	if len(used) >= MaxPerMember {
		return protocol.Invalid("a member and their agents have at most %d workflows", MaxPerMember)
	}

	here := slices.DeleteFunc(used, func(id string) bool { return id != channelID })
	if len(here) >= MaxPerChannelMember && !role.Elevated() {
		return protocol.Invalid("a member and their agents have at most %d workflows in a channel "+
			"that they do not administer", MaxPerChannelMember)
	}
	return nil
}
