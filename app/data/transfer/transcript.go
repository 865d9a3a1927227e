package transfer

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// shownKinds are the kinds that a transcript shows. 11 and 1111 are a NIP-29 client's thread and comment.
var shownKinds = []int{
	protocol.KindMessage, protocol.KindMessageV2, protocol.KindForumPost, protocol.KindForumComment,
	protocol.KindDiff, protocol.KindThread, protocol.KindComment,
}

// Transcript returns a page of a channel's messages as Markdown, each thread under its root.
// What the relay's key signed for someone is shown as theirs.
func (x Export) Transcript(tx store.Tx, relayKey string, zone *time.Location) (Page, error) {
	t := &transcript{
		Export: x, tx: tx, relayKey: relayKey, zone: zone,
		names: map[string]string{}, openers: map[string]string{},
	}
	if x.After == nil {
		fmt.Fprintf(&t.text, "# %s\n", literal(x.Channel.Name))
	}
	return x.page(tx, shownKinds, &t.text, t.visit)
}

type transcript struct {
	Export
	tx       store.Tx
	relayKey string
	zone     *time.Location
	text     strings.Builder
	names    map[string]string // by key
	openers  map[string]string // by root: the event at which its thread is shown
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

func isShown(e *history.Entry) bool { return slices.Contains(shownKinds, e.Kind) }

func (t *transcript) replies(root string) (replies []*history.Entry, _ error) {
	filter := t.filter(shownKinds)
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
	} else if err := t.message(root, "", ""); err != nil {
		return err
	}
	replies, err := t.replies(id)
	for _, reply := range replies {
		if err := t.message(reply, "- ", "  "); err != nil {
			return err
		}
	}
	return err
}

// message quotes an event's text under a line of the transcript's own, so that no text
// can pose as such a line.
func (t *transcript) message(e *history.Entry, bullet, indent string) error {
	name, err := t.name(message.Author(e.Event, t.relayKey))
	if err != nil {
		return err
	}
	when := time.Unix(e.Time(), 0).In(t.zone).Format("2006-01-02 15:04 MST")
	fmt.Fprintf(&t.text, "\n%s**%s**, %s", bullet, literal(name), when)
	if err := t.addressee(e); err != nil {
		return err
	}
	content := e.Content
	edit, err := message.NewestEdit(t.tx.Events, e.ID)
	if err != nil {
		return err
	}
	if edit != nil && !edit.Expired(t.Now) {
		content = edit.Content
		t.text.WriteString(" (edited)")
	}
	t.text.WriteString("\n")
	if content, err = t.nameMentions(content); err != nil {
		return err
	}
	for line := range strings.SplitSeq(inert(content, e.Kind == protocol.KindDiff), "\n") {
		t.text.WriteString(strings.TrimSuffix(indent+"> "+line, " ") + "\n")
	}
	return nil
}

// addressee says whom a reply to another reply answers.
func (t *transcript) addressee(e *history.Entry) error {
	if e.Thread.Depth < 2 {
		return nil
	}
	_, id := message.Ancestors(e.Event)
	parent, err := t.get(t.tx, id)
	name := "a deleted message"
	if parent != nil {
		name, err = t.name(message.Author(parent.Event, t.relayKey))
	}
	t.text.WriteString(", to " + literal(name))
	return err
}

func (t *transcript) name(key string) (_ string, err error) {
	if t.names[key] == "" {
		var name string
		name, err = profile.Name(t.tx.Events, key)
		t.names[key] = cmp.Or(fmt.Sprintf("%.*s", profile.MaxName, name), protocol.Npub(key))
	}
	return t.names[key], err
}

var mention = regexp.MustCompile(`nostr:(npub|nprofile)1[02-9ac-hj-np-z]+`)

func (t *transcript) nameMentions(content string) (_ string, err error) {
	content = mention.ReplaceAllStringFunc(content, func(text string) string {
		key, fault := protocol.ParseKey(text)
		if fault != nil {
			return text
		}
		name, nameErr := t.name(key)
		err = cmp.Or(err, nameErr)
		return "@" + name
	})
	return content, err
}
