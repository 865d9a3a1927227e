package message

import (
	"cmp"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

const (
	// MaxDepth is how deep replies may nest.
	MaxDepth        = 100
	maxParticipants = 10
)

// Summary is the state of the thread under a root, in the words of kind 39005.
type Summary struct {
	Replies      int      `json:"reply_count"` // direct ones
	Descendants  int      `json:"descendant_count"`
	LastReplyAt  *int64   `json:"last_reply_at"`
	Participants []string `json:"participants"` // the latest first
}

// Draft returns the summary as the event that clients read.
func (s Summary) Draft(root, channel string) protocol.Draft {
	s.Participants = append([]string{}, s.Participants...)
	return protocol.Draft{
		Kind:    protocol.KindThreadSummary,
		Tags:    protocol.Tags{{"e", root}, {"d", root}, {"h", channel}},
		Content: protocol.JSON(s),
	}
}

// Store keeps a community's thread summaries.
type Store interface {
	// Get returns a root's summary, which is zero if it has had no reply.
	Get(root string) (Summary, error)
	Put(root string, summary Summary) error
	// Repliers returns up to most authors of a root's remaining replies, the latest first.
	Repliers(root string, most int) ([]string, error)
	// Guarded returns the Cited and Audience of the replies that some readers of the channel may not see.
	Guarded(root string) ([]history.Target, error)
	// Replies returns, in no order, those that a reader of the channel may see.
	Replies(root, reader string, now int64) ([]Reply, error)
}

// Ancestors returns the ids that a reply names. Only marked e tags count, and a root
// without a parent makes no reply: Buzz departs from NIP-10 there.
func Ancestors(e *protocol.Event) (root, parent string) {
	for tag := range e.Tags.FindAll("e") {
		switch {
		case len(tag) < 4 || !protocol.IsID(tag[1]):
		case tag[3] == "root":
			root = tag[1]
		case tag[3] == "reply":
			parent = tag[1]
		}
	}
	return cmp.Or(root, parent), parent
}

// AnsweredTag names the message that a reply answers, where the limit of depth kept that from being its parent.
const AnsweredTag = "answers"

// Answered returns the root of a reply and the message that it answers, or nothing if it is no reply.
func Answered(e *protocol.Event) (root, answered string) {
	root, parent := Ancestors(e)
	if parent == "" {
		return "", ""
	}
	if named := e.Tag(AnsweredTag); protocol.IsID(named) {
		return root, named
	}
	return root, parent
}

// ReplyTags are those of a reply, as Ancestors reads them. The root is "" if the parent is no reply itself.
func ReplyTags(root, parent string) protocol.Tags {
	if root == "" {
		return protocol.Tags{{"e", parent, "", "reply"}}
	}
	return protocol.Tags{{"e", root, "", "root"}, {"e", parent, "", "reply"}}
}

// PlaceInThread checks a reply's ancestry and notes its place.
func (r Rules) PlaceInThread() error {
	root, parentID := Ancestors(r.Event.Event)
	if parentID == "" {
		return nil
	}

	parent, err := r.visible(parentID)
	switch {
	case err != nil:
		return err
	case parent == nil:
		return protocol.Invalid("reply parent not found")
	case parent.Channel == "":
		return protocol.Invalid("parent event has no channel association")
	case parent.Channel != r.Event.Channel:
		return protocol.Invalid("parent event belongs to a different channel")
	case root != cmp.Or(parent.Thread.Root, parent.ID):
		return protocol.Invalid("root tag does not match thread ancestry")
	case parent.Thread.Depth >= MaxDepth:
		return protocol.Invalid("thread depth limit exceeded")
	}

	r.Event.Thread = history.Thread{
		Root:      root,
		Depth:     parent.Thread.Depth + 1,
		Broadcast: parent.Thread.Depth == 0 && r.Event.Tag("broadcast") == "1",
	}
	return nil
}

// CountReply adds a stored event to its thread's summary, if it is a reply. At is when it came.
func (r Rules) CountReply(at int64) error {
	return r.summarize(r.Event, +1, func(s *Summary) error {
		s.noteLatest(Reply{Author: r.Event.PubKey, Depth: r.Event.Thread.Depth, Time: at})
		return nil
	})
}

func (r Rules) uncountReply(deleted *history.Entry) error {
	return r.summarize(deleted, -1, func(s *Summary) (err error) {
		s.Participants, err = r.Threads.Repliers(deleted.Thread.Root, maxParticipants)
		return err
	})
}

func (r Rules) summarize(reply *history.Entry, step int, update func(*Summary) error) error {
	root := reply.Thread.Root
	if root == "" {
		return nil
	}
	summary, err := r.Threads.Get(root)
	if err != nil {
		return err
	}

	summary.count(reply.Thread.Depth, step)
	if err := update(&summary); err != nil {
		return err
	}

	if err := r.announceSummary(summary, reply); err != nil {
		return err
	}
	return r.Threads.Put(root, summary)
}
