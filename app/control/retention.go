package control

import (
	"fmt"
	"slices"
	"time"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/erasure"
)

var retentionRoutes = []Route{
	reads(api.GetRetention, getRetention),
	writes(api.SetRetention, setRetention),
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

func foreseeRetention(c *call, pipeline *ingest.Pipeline, in api.RetentionChange) ([]string, error) {
	var (
		id    string
		after erasure.Retention
	)
	change := func(tx *ingest.Tx) (err error) {
		id, err = changeRetention(tx, in)
		return err
	}
	inspect := func(tx *ingest.Tx) (err error) {
		after, err = tx.Erasures.Retention()
		return err
	}
	if err := pipeline.Rehearse(c.ctx, c.community.ID, change, inspect); err != nil {
		return nil, err
	}

	days := after.Days(id)
	if days == 0 {
		return []string{}, nil
	}

	// Only what this change covers is counted.
	covered := erasure.Retention{id: days}
	if id == "" {
		for other := range after {
			covered[other] = 0
		}
		covered[""] = days
	}

	return read(c, func(tx store.Tx) ([]string, error) {
		messages, files, err := countExpired(tx, covered, c.now)
		if err != nil {
			return nil, err
		}

		place := "in DMs, and in all channels that have no retention of their own,"
		if id != "" {
			place, err = placeName(tx, id)
		}

		return []string{
			fmt.Sprintf("Messages %s will be deleted for good once they are %s old, pinned ones too.",
				place, counted(days, "day")),
			fmt.Sprintf("%s will go now, with up to %s.", counted(messages, "message"), counted(files, "file")),
		}, err
	})
}

// countExpired counts the messages that have outlived a retention, and the files that they show.
func countExpired(tx store.Tx, retention erasure.Retention, now time.Time) (messages, files int, _ error) {
	selections, err := retention.Selections(tx.Channels, now)
	if err != nil {
		return 0, 0, err
	}

	for _, selection := range selections {
		filter := selection.Filter
		filter.Kinds = slices.DeleteFunc(slices.Clone(filter.Kinds), func(kind int) bool {
			return !slices.Contains(erasure.MessageKinds, kind)
		})

		n, err := tx.Events.Count(history.Query{Filter: filter})
		if err != nil {
			return 0, 0, err
		}
		messages += n
	}

	files, err = countExpiredFiles(tx, retention, now)
	return messages, files, err
}

func countExpiredFiles(tx store.Tx, retention erasure.Retention, now time.Time) (int, error) {
	linking, err := tx.Files.Linking()
	if err != nil {
		return 0, err
	}

	files := map[string]bool{}
	for _, id := range linking {
		entry, err := tx.Events.Get(id)
		if err != nil {
			return 0, err
		}
		if entry == nil || !retention.Outlived(entry, now) {
			continue
		}

		hashes, err := tx.Files.LinkedBy(id)
		if err != nil {
			return 0, err
		}
		for _, hash := range hashes {
			files[hash] = true
		}
	}

	return len(files), nil
}
