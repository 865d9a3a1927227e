package transfer

import (
	"fmt"
	"strings"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/protocol"
)

// Export selects stored events, whoever may read them, oldest first and within a second as
// they were accepted. What is deleted, expired or in a deleted channel is left out.
type Export struct {
	Channel *channel.Channel // nil for all, and the global events
	// Authors are one person's keys, or nil. They get all that is still stored of theirs, so also
	// what is in a deleted channel.
	Authors []string
	Since   int64
	Now     int64
	After   *Cursor // the Next of the page before
	Erased  Erased  // what a snapshot still holds, and must not give
}

// Cursor is the last event of a page. It keeps its place even if that event is replaced.
type Cursor struct {
	history.Position
	Seq int64 `json:"seq"`
}

// Page is a part of an export.
type Page struct {
	Text string  `json:"text"`
	Next *Cursor `json:"next"` // nil on the last
	// Damaged has the ids of the events that are left out because they cannot be read.
	Damaged []string `json:"damaged,omitempty"`
}

// Lines returns a page of events as JSON Lines.
func (x Export) Lines(tx store.Tx) (Page, error) {
	var text strings.Builder
	return x.page(tx, nil, &text, func(e *history.Entry) error {
		return writeLine(tx, &text, e)
	})
}

// writeLine writes an event, with what an import could not tell of its readers.
func writeLine(tx store.Tx, text *strings.Builder, e *history.Entry) error {
	var cited []string
	for _, id := range e.Cited {
		c, err := tx.Channels.Get(id)
		if c == nil {
			return err
		}

		// One channel's export must import without the open channels that its messages quote.
		if c.Private || e.Channel == "" && !c.Deleted {
			cited = append(cited, id)
		}
	}

	home, err := keptIn(tx, e)
	if err != nil {
		return err
	}

	text.Write(e.Raw[:len(e.Raw)-1])
	if home != "" {
		fmt.Fprintf(text, ",%q:%q", keptInField, home)
	}
	if cited != nil {
		fmt.Fprintf(text, ",%q:%s", citedField, protocol.JSON(cited))
	}
	text.WriteString("}\n")
	return nil
}

// keptIn returns the private channel that holds an event about a repository, or "". The
// event does not name it, and what put it there may have been unbound or deleted since.
// For an announcement that names none, it is the channel that holds the repository.
func keptIn(tx store.Tx, e *history.Entry) (string, error) {
	id := e.Channel
	if e.Kind == protocol.KindRepository && id == "" {
		repo, err := git.Named(tx.Repositories, e.Tag("d"))
		if repo == nil {
			return "", err
		}
		id = repo.Channel
	}
	if id == "" || !git.LooksGlobal(e.Event) {
		return "", nil
	}

	c, err := channel.Live(tx.Channels, id)
	if err != nil {
		return "", err
	}
	if c == nil || !c.Private {
		return "", nil
	}
	return id, nil
}

func (x Export) filter(kinds []int) protocol.Filter {
	f := protocol.Filter{Kinds: kinds, Authors: x.Authors, Since: x.Since}
	if x.Channel != nil {
		f.Tags = map[string][]string{"h": {x.Channel.ID}}
	}
	return f
}

// page has write add events to text until that is long enough.
func (x Export) page(
	tx store.Tx, kinds []int, text *strings.Builder, write func(*history.Entry) error,
) (Page, error) {
	q := history.Query{
		Filter: x.filter(kinds), Ascending: true, AcceptedOrder: true, Max: stepEvents, WithDamaged: true,
	}
	if x.After != nil {
		q.After, q.AfterSeq = &x.After.Position, x.After.Seq
	}

	hits, err := tx.Events.Find(q)
	if err != nil {
		return Page{}, err
	}

	var page Page
	for i, hit := range hits {
		e, err := tx.Events.Get(hit.ID)
		if err != nil {
			return Page{}, err
		}

		if e == nil {
			page.Damaged = append(page.Damaged, hit.ID)
		} else if err := x.writeUnlessGone(tx, e, write); err != nil {
			return Page{}, err
		}

		if i+1 == stepEvents || text.Len() >= stepBytes {
			page.Next = &Cursor{hit.Position, hit.Seq}
			break
		}
	}

	page.Text = text.String()
	return page, nil
}

func (x Export) writeUnlessGone(tx store.Tx, e *history.Entry, write func(*history.Entry) error) error {
	if x.isGone(e) {
		return nil
	}

	if e.Channel != "" && x.Authors == nil {
		if c, err := channel.Live(tx.Channels, e.Channel); c == nil {
			return err
		}
	}
	return write(e)
}

// get returns an event that is not gone, or nil.
func (x Export) get(tx store.Tx, id string) (*history.Entry, error) {
	e, err := tx.Events.Get(id)
	if err != nil {
		return nil, err
	}
	if e == nil || x.isGone(e) {
		return nil, nil
	}
	return e, nil
}

func (x Export) isGone(e *history.Entry) bool { return e.Expired(x.Now) || x.Erased.takes(e) }
