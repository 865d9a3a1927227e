package erasure

import (
	"net/http"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

const (
	// MaxDays is the longest retention.
	MaxDays = 36500
	// wrapLead is by how many days NIP-59 lets a gift wrap be dated back.
	wrapLead = 2

	day = 24 * time.Hour
)

// ExpiringKinds are messages, and what a channel holds about them.
var ExpiringKinds = slices.Concat(MessageKinds, []int{
	protocol.KindReaction, protocol.KindForumVote, protocol.KindEdit, protocol.KindPinnedMessage,
	protocol.KindBookmarkedMessage, protocol.KindDeletion, protocol.KindDeleteEvent, protocol.KindSystemMessage,
})

// Retention is for how many days messages are kept, by their channel's id; 0 is for ever.
// Under "" are the community's days, which hold for DMs and all other channels.
type Retention map[string]int

// Days returns the days that hold in a channel.
func (r Retention) Days(channelID string) int {
	if days, own := r[channelID]; own {
		return days
	}
	return r[""]
}

// lastExpired returns the time of the newest message that has outlived some days. It moves
// at midnight UTC, so that messages go once a day and not all day long.
func lastExpired(days int, now time.Time) int64 {
	return now.Truncate(day).Add(-time.Duration(days)*day).Unix() - 1
}

// Outlived reports whether a message in a channel is older than the retention there.
func (r Retention) Outlived(e *history.Entry, now time.Time) bool {
	return e.Channel != "" && r.Expired(e.Channel, e.Time(), now)
}

// Expired reports whether what was sent in a channel at some time is older than the retention there.
func (r Retention) Expired(channelID string, sentAt int64, now time.Time) bool {
	days := r.Days(channelID)
	return days > 0 && sentAt <= lastExpired(days, now)
}

// Selections returns the events that have outlived the retention.
func (r Retention) Selections(channels channel.Store, now time.Time) ([]Selection, error) {
	all, err := channels.AllEver()
	if err != nil {
		return nil, err
	}

	var selections []Selection
	for _, c := range all {
		days := r.Days(c.ID)
		if days == 0 {
			continue
		}

		filter := protocol.Filter{
			Kinds: ExpiringKinds, Tags: map[string][]string{"h": {c.ID}}, Until: new(lastExpired(days, now)),
		}
		selections = append(selections, Selection{Filter: filter, Spares: outlastsRetention})
	}

	if days := r[""]; days > 0 {
		filter := protocol.Filter{Kinds: []int{protocol.KindGiftWrap}, Until: new(lastExpired(days+wrapLead, now))}
		selections = append(selections, Selection{Filter: filter})
	}
	return selections, nil
}

// outlastsRetention spares a comment on a repository's issue, and a deletion that leads to younger replies.
func outlastsRetention(threads message.Store, e *history.Entry) (bool, error) {
	if !IsDeletion(e.Kind) {
		return e.Kind == protocol.KindComment && e.NamedChannel() == "", nil
	}

	roots, err := ThreadsUnder(threads, e)
	return len(roots) > 0, err
}

// SetRetention sets the days of a channel, or with "" of the community. With nil, a channel
// follows the community again.
func (r Rules) SetRetention(channelID string, days *int) error {
	if days != nil && (*days < 0 || *days > MaxDays) {
		return protocol.Refuse(http.StatusBadRequest, "a retention is 1 to %d days, or 0 for none", MaxDays)
	}

	var fields audit.Fields
	switch {
	case days != nil && *days > 0:
		fields.Count = int64(*days)
	case channelID == "":
		days = nil
	case days == nil:
		fields.To = "that of the community"
	}

	object := channelID
	if object == "" {
		object = r.Community.UUID
	}

	r.Change.Retention = true
	r.Audit("retention_changed", object, fields)
	return r.Store.SetRetention(channelID, days)
}
