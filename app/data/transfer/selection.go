package transfer

import (
	"net/http"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// Selection is what to export. The zero value is every event.
type Selection struct {
	Channel string `json:"channel"` // an id or a name
	Since   int64  `json:"since"`
	// Author is a key or a name. The other keys that the person had count too.
	Author string `json:"author"`
	// Format is "jsonl", "messages", "csv", "md" for a channel's transcript, or in a whole export "zip". The
	// default is "jsonl", but "zip" for an author's whole export.
	Format Format `json:"format" ts:"string"`
	// After is the "next" of the page before.
	After *Cursor `json:"after"`
}

// Check refuses a selection whose parts do not go together.
func (s Selection) Check() error {
	switch {
	case !slices.Contains(Formats, s.Format):
		return protocol.Refuse(http.StatusBadRequest, "the format is jsonl, messages, csv, md or zip, not %q", s.Format)
	case s.Format == Markdown && s.Channel == "":
		return protocol.Refuse(http.StatusBadRequest, "a transcript is of one channel: name it")
	case s.Format == Markdown && s.Author != "":
		const text = "a transcript has everyone's messages: for one author's, pick csv"
		return protocol.Refuse(http.StatusBadRequest, text)
	case s.After != nil && !protocol.IsID(s.After.ID):
		return protocol.Refuse(http.StatusBadRequest, `"after" must be the "next" of a page`)
	}

	return nil
}

// Find looks up what a selection names.
func (s Selection) Find(tx store.Tx, hostKey string, now time.Time) (x Export, err error) {
	x = Export{Since: s.Since, Now: now.Unix(), After: s.After}
	if s.Channel != "" {
		if x.Channel, err = channel.Find(tx.Channels, s.Channel); err != nil {
			return x, err
		}
	}
	if s.Author == "" {
		return x, nil
	}

	key, err := profile.FindOrHost(tx.Events, tx.Members, hostKey, s.Author)
	if err != nil {
		return x, err
	}

	x.Authors, err = member.KeysOf(tx.Members, key)
	return x, err
}
