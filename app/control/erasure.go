package control

import (
	"slices"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/protocol"
)

var erasureRoutes = []Route{
	uses(api.EraseMember, wholeRelay, eraseMember),
	uses(api.DeleteMessage, wholeRelay, deleteMessage),
	reads(api.GetRetention, getRetention),
	writes(api.SetRetention, setRetention),
}

func wholeRelay(_ *call, relay *daemon.Instance) *daemon.Instance { return relay }

func eraseMember(c *call, relay *daemon.Instance, in api.ByKey) (daemon.Erased, error) {
	keys, err := write(c, func(tx *ingest.Tx) ([]string, error) { return tx.ErasureRules().EraseMember(in.Key) })
	if err != nil {
		return daemon.Erased{}, err
	}

	return relay.FinishErasure(c.ctx, c.community.ID, func(tx store.Tx) (bool, error) {
		held, err := erasure.CountHeld(tx.Events, tx.Erasures, keys)
		return held.Events+len(held.Files) > 0, err
	})
}

func deleteMessage(c *call, relay *daemon.Instance, in api.ByMessage) (daemon.Erased, error) {
	gone, err := write(c, func(tx *ingest.Tx) (*history.Entry, error) { return eraseEvent(tx, in) })
	if err != nil {
		return daemon.Erased{}, err
	}

	return relay.FinishErasure(c.ctx, c.community.ID, func(tx store.Tx) (bool, error) {
		entry, err := tx.Events.Get(gone.ID)
		return entry != nil, err
	})
}

func eraseEvent(tx *ingest.Tx, in api.ByMessage) (*history.Entry, error) {
	id, err := protocol.ParseEventID(in.Message)
	if err != nil {
		return nil, invalid(err)
	}
	return tx.ErasureRules().EraseEvent(id)
}

func getRetention(_ *call, tx store.Tx, _ api.None) (api.Retention, error) {
	retention, err := tx.Erasures.Retention()
	if err != nil {
		return api.Retention{}, err
	}

	channels, err := tx.Channels.All()
	slices.SortStableFunc(channels, compareChannels)

	out := api.Retention{Days: retention[""], Channels: []api.ChannelRetention{}}
	for _, ch := range channels {
		if days, own := retention[ch.ID]; own {
			out.Channels = append(out.Channels, api.ChannelRetention{ID: ch.ID, Name: ch.Name, Days: days})
		}
	}
	return out, err
}

func setRetention(c *call, tx *ingest.Tx, in api.RetentionChange) (api.Retention, error) {
	if _, err := changeRetention(tx, in); err != nil {
		return api.Retention{}, err
	}
	return getRetention(c, tx.Tx, nil)
}

// changeRetention returns the id of the channel, or "" for the community.
func changeRetention(tx *ingest.Tx, in api.RetentionChange) (id string, _ error) {
	if in.Channel != "" {
		ch, err := channel.Find(tx.Channels, in.Channel)
		if err != nil {
			return "", err
		}
		id = ch.ID
	}

	return id, tx.ErasureRules().SetRetention(id, in.Days)
}
