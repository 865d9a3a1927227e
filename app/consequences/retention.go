package consequences

import (
	"fmt"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/erasure"
)

// OfRetention says what goes after a change of retention, which returns its channel's id, or "" for the community.
func (p Preview) OfRetention(change func(*ingest.Tx) (string, error)) ([]string, error) {
	var id string
	var after erasure.Retention
	err := p.try(func(tx *ingest.Tx) (err error) {
		if id, err = change(tx); err != nil {
			return err
		}

		after, err = tx.Erasures.Retention()
		return err
	})
	if err != nil {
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

	return p.read(func(tx store.Tx) ([]string, error) {
		messages, files, err := countExpired(tx, covered, p.relay.Clock.Now())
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
