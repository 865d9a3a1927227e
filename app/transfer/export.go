package transfer

import (
	"strings"

	"github.com/skep-relay/skep/relay/channel"
	"github.com/skep-relay/skep/relay/history"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/store"
)

// Export selects stored events, whoever may read them, oldest first. What is deleted,
// expired or in a deleted channel is left out.
type Export struct {
	Channel *channel.Channel // nil for all, and the global events
	Since   int64
	Now     int64
	After   *history.Position // the Next of the page before
}

// Page is a part of an export.
type Page struct {
	Text string            `json:"text"`
	Next *history.Position `json:"next"` // nil on the last
}

// Lines returns a page of events as JSON Lines.
func (x Export) Lines(tx store.Tx) (Page, error) {
	var text strings.Builder
	return x.page(tx, nil, &text, func(e *history.Entry) error {
		if e.Channel != "" {
			if c, err := channel.Live(tx.Channels, e.Channel); c == nil {
				return err
			}
		}
		text.Write(e.Raw)
		return text.WriteByte('\n')
	})
}

func (x Export) filter(kinds []int) protocol.Filter {
	f := protocol.Filter{Kinds: kinds, Since: x.Since}
	if x.Channel != nil {
		f.Tags = map[string][]string{"h": {x.Channel.ID}}
	}
	return f
}

// page has write add events to text until that is long enough.
func (x Export) page(tx store.Tx, kinds []int, text *strings.Builder, write func(*history.Entry) error) (Page, error) {
	hits, err := tx.Events.Find(history.Query{Filter: x.filter(kinds), Ascending: true, After: x.After, Max: stepEvents})
	if err != nil {
		return Page{}, err
	}
	for i, hit := range hits {
		e, err := x.get(tx, hit.ID)
		if e != nil {
			err = write(e)
		}
		if err != nil {
			return Page{}, err
		}
		if i+1 == stepEvents || text.Len() >= stepBytes {
			return Page{Text: text.String(), Next: &hit.Position}, nil
		}
	}
	return Page{Text: text.String()}, nil
}

// get returns an event that has not expired, or nil.
func (x Export) get(tx store.Tx, id string) (*history.Entry, error) {
	e, err := tx.Events.Get(id)
	if e == nil || e.Expired(x.Now) {
		return nil, err
	}
	return e, nil
}
