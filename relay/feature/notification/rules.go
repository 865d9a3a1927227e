package notification

import (
	"cmp"
	"math"
	"slices"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// These keep a push, even with every character escaped, within the 4 kB that services take.
const (
	maxName = 80
	maxText = 300
)

// Notification is what a push says.
type Notification struct {
	Message string `json:"message"`
	Channel string `json:"channel"`
	Thread  string `json:"thread,omitempty"`
	Title   string `json:"title"`
	Text    string `json:"text"` // the start of the message's Markdown
}

// Rules decides, on one snapshot, who is told what.
type Rules struct {
	Membership member.Membership
	Channels   channel.Store
	Threads    message.Store
	Events     history.Store
	RelayKey   string
}

// maxReplies is how many of a thread's latest replies are searched for mentions.
const maxReplies = 500

var messageKinds = []int{
	protocol.KindMessage, protocol.KindMessageV2, protocol.KindDiff, protocol.KindForumPost,
	protocol.KindForumComment,
}

var kinds = append([]int{protocol.KindEdit}, messageKinds...)

// MayNotify reports whether a record is of a kind that anybody is told of.
func MayNotify(record protocol.Record) bool {
	return record.Channel != "" && slices.Contains(kinds, record.Kind)
}

// Admit refuses a key that cannot read messages in its own right. An owner's tag does
// not count, since nobody shows it when a push is sent.
func Admit(membership member.Membership, key string) error {
	pass, err := membership.Admit(auth.Identity{Key: key})
	if err != nil {
		return err
	}
	if !pass.Scopes.Has(auth.MessagesRead) {
		return protocol.Restricted("insufficient scope")
	}
	return nil
}

// said is a message, or the edit of one, in its place.
type said struct {
	*history.Entry
	original *history.Entry // the same, unless that is an edit
	home     *channel.Channel
	author   string
}

// find returns nil if the event's message or its channel is gone.
func (r Rules) find(entry *history.Entry) (_ *said, err error) {
	s := &said{Entry: entry, original: entry, author: message.Author(entry.Event, r.RelayKey)}
	if entry.Kind == protocol.KindEdit {
		s.original, err = r.Events.Get(entry.Tag("e"))
		if s.original == nil {
			return nil, err
		}
	}

	s.home, err = channel.Live(r.Channels, entry.Channel)
	if s.home == nil {
		return nil, err
	}
	return s, nil
}

// Concerned returns those of some subscriptions that have asked to hear of an event.
// Whether they may is for Compose to say.
func (r Rules) Concerned(id string, subs []Subscription) (concerned []Subscription, err error) {
	entry, err := r.Events.Get(id)
	if entry == nil {
		return nil, err
	}

	s, err := r.find(entry)
	if s == nil {
		return nil, err
	}

	mentioned, err := r.newlyMentioned(s)
	if err != nil {
		return nil, err
	}

	inThread, err := r.participants(s)
	if err != nil {
		return nil, err
	}

	for _, sub := range subs {
		if sub.Member == s.PubKey || slices.Contains(sub.Muted, s.Channel) {
			continue
		}
		if slices.Contains(mentioned, sub.Member) {
			concerned = append(concerned, sub)
			continue
		}

		hearsAll := slices.Contains(sub.All, s.Channel) && (s.Thread.Root == "" || s.Thread.Broadcast)
		follows := hearsAll || s.home.Type == channel.DM || slices.Contains(inThread, sub.Member)
		if !follows || s.Kind == protocol.KindEdit || sub.Member == s.author {
			continue
		}

		role, err := r.Channels.Role(s.Channel, sub.Member)
		if err != nil {
			return nil, err
		}
		if role != channel.None {
			concerned = append(concerned, sub)
		}
	}
	return concerned, nil
}

// newlyMentioned leaves out, of an edit's mentions, those that the message had before.
func (r Rules) newlyMentioned(s *said) ([]string, error) {
	keys := message.Mentioned(s.Event)
	if s.Kind != protocol.KindEdit {
		return keys, nil
	}

	edits, err := message.Edits(r.Events, s.original.ID)
	if err != nil {
		return nil, err
	}

	for _, version := range append(edits, s.original) {
		if version.Seq < s.Seq {
			before := message.Mentioned(version.Event)
			keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(before, key) })
		}
	}
	return keys, nil
}

// participants returns who began a reply's thread, replied in it, or was mentioned in an earlier reply.
// The chat's inbox goes by the same rule.
func (r Rules) participants(s *said) ([]string, error) {
	root := s.Thread.Root
	if root == "" {
		return nil, nil
	}

	keys, err := r.Threads.Repliers(root, math.MaxInt32)
	if err != nil {
		return nil, err
	}

	mentioned, err := r.mentionedEarlier(s)
	if err != nil {
		return nil, err
	}
	keys = append(keys, mentioned...)

	first, err := r.Events.Get(root)
	if first == nil {
		return keys, err
	}
	return append(keys, first.PubKey), nil
}

// mentionedEarlier returns whom a thread's replies mentioned before this one.
func (r Rules) mentionedEarlier(s *said) (keys []string, err error) {
	hits, err := r.Events.Find(history.Query{
		Filter: protocol.Tagged("e", s.Thread.Root, messageKinds...),
		Root:   s.Thread.Root, MaxDepth: math.MaxInt32, Max: maxReplies,
	})
	if err != nil {
		return nil, err
	}

	for _, hit := range hits {
		if hit.Seq >= s.Seq {
			continue
		}

		reply, err := r.Events.Get(hit.ID)
		if err != nil {
			return nil, err
		}
		if reply != nil {
			keys = append(keys, message.Mentioned(reply.Event)...)
		}
	}
	return keys, nil
}

// Compose returns what a key is told of an event, or nil if it could not read that event now.
func (r Rules) Compose(id, reader string) (*Notification, error) {
	err := Admit(r.Membership, reader)
	if protocol.AsRefusal(err) != nil {
		return nil, nil //nolint:nilerr // a key that is refused gets no push
	} else if err != nil {
		return nil, err
	}

	// History's own query answers, so that pushes have no rule of visibility to themselves.
	entry, err := history.Visible(r.Events, id, reader, r.Membership.Now.Unix())
	if entry == nil {
		return nil, err
	}

	s, err := r.find(entry)
	if s == nil {
		return nil, err
	}

	name, err := profile.Name(r.Events, s.author)
	if err != nil {
		return nil, err
	}

	title := cmp.Or(message.WorkflowName(s.original.Event), cut(name, maxName), "Somebody")
	if s.home.Type != channel.DM {
		title += " in #" + cut(s.home.Name, maxName)
	}

	return &Notification{
		Message: s.original.ID, Channel: s.Channel, Thread: s.original.Thread.Root,
		Title: title, Text: cut(s.Content, maxText),
	}, nil
}

func cut(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
