package transfer

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

// Transcript returns a page of a channel's messages as Markdown, each thread under its root.
// What the relay's key signed for someone is shown as theirs.
func (x Export) Transcript(tx store.Tx, relayKey string, zone *time.Location) (Page, error) {
	t := &transcript{reader: x.newReader(tx, relayKey), zone: zone, openers: map[string]string{}}
	if x.After == nil {
		fmt.Fprintf(&t.text, "# %s\n", literal(x.Channel.Name))
	}
	return x.page(tx, messageKinds, &t.text, t.visit)
}

type transcript struct {
	*reader
	zone    *time.Location
	text    strings.Builder
	openers map[string]string // by root: the event at which its thread is shown
}

// visit shows a thread at its root or, if that is deleted or too old, at its first reply.
func (t *transcript) visit(e *history.Entry) error {
	rootID := e.Thread.Root
	if rootID == "" {
		return t.thread(e.ID, e)
	}
	root, err := t.get(t.tx, rootID)
	if err != nil {
		return err
	}
	if root != nil && root.Time() >= t.Since && isShown(root) {
		return nil
	}
	if t.openers[rootID] == "" {
		replies, err := t.replies(rootID)
		if len(replies) == 0 {
			return err
		}
		t.openers[rootID] = replies[0].ID
	}
	if t.openers[rootID] != e.ID {
		return nil
	}
	return t.thread(rootID, root)
}

func isShown(e *history.Entry) bool { return slices.Contains(messageKinds, e.Kind) }

func (t *transcript) replies(root string) (replies []*history.Entry, _ error) {
	filter := t.filter(messageKinds)
	filter.Tags["e"] = []string{root}
	hits, err := t.tx.Events.Find(history.Query{
		Filter: filter, Root: root, MaxDepth: math.MaxInt32, Ascending: true, AcceptedOrder: true, Max: math.MaxInt32,
	})
	for _, hit := range hits {
		e, err := t.get(t.tx, hit.ID)
		if err != nil {
			return nil, err
		}
		if e != nil {
			replies = append(replies, e)
		}
	}
	return replies, err
}

func (t *transcript) thread(id string, root *history.Entry) error {
	if root == nil {
		t.text.WriteString("\n*A deleted message*\n")
	} else if err := t.show(root, "", ""); err != nil {
		return err
	}
	replies, err := t.replies(id)
	for _, reply := range replies {
		if err := t.show(reply, "- ", "  "); err != nil {
			return err
		}
	}
	return err
}

// show quotes a message's text between lines of the transcript's own, so that no text
// can pose as such a line.
func (t *transcript) show(e *history.Entry, bullet, indent string) error {
	m, err := t.message(e)
	if err != nil {
		return err
	}

	when := time.Unix(m.CreatedAt, 0).In(t.zone).Format("2006-01-02 15:04 MST")
	fmt.Fprintf(&t.text, "\n%s**%s**, %s", bullet, literal(m.Author), when)
	if err := t.addressee(e); err != nil {
		return err
	}
	if len(m.Edits) > 0 {
		t.text.WriteString(" (edited)")
	}
	t.text.WriteString("\n")

	for line := range strings.SplitSeq(inert(m.Content, m.Kind == protocol.KindDiff), "\n") {
		t.text.WriteString(strings.TrimSuffix(indent+"> "+line, " ") + "\n")
	}

	if len(m.Files) > 0 {
		fmt.Fprintf(&t.text, "\n%sFiles: %s\n", indent, literal(m.fileText()))
	}
	if len(m.Reactions) > 0 {
		fmt.Fprintf(&t.text, "\n%sReactions: %s\n", indent, literal(m.reactionText()))
	}
	return nil
}

// addressee says whom a reply to another reply answers.
func (t *transcript) addressee(e *history.Entry) error {
	root, id := message.Answered(e.Event)
	if id == root {
		return nil
	}

	parent, err := t.get(t.tx, id)
	name := "a deleted message"
	if parent != nil {
		name, err = t.author(parent)
	}
	t.text.WriteString(", to " + literal(name))
	return err
}
