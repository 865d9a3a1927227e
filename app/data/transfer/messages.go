package transfer

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// messageKinds are the kinds that people read as messages. 11 and 1111 are a NIP-29 client's thread and comment.
var messageKinds = []int{
	protocol.KindMessage, protocol.KindMessageV2, protocol.KindForumPost, protocol.KindForumComment,
	protocol.KindDiff, protocol.KindThread, protocol.KindComment,
}

// Message is a message as people see it. Its fields have the names that "skep tail" gives them.
type Message struct {
	Act
	Seq  int64  `json:"seq"` // higher for what was accepted later
	Kind int    `json:"kind"`
	Time string `json:"time"` // CreatedAt, as RFC 3339 in UTC

	ChannelID string `json:"channel_id"`
	Channel   string `json:"channel"` // for a DM, the names of those in it
	DM        bool   `json:"dm"`
	Thread    string `json:"thread"`   // the id of its root, or ""
	ReplyTo   string `json:"reply_to"` // the id of its parent, or ""

	// Original is what Content was before the Edits, which come oldest first.
	Original  string `json:"original"`
	Edits     []Act  `json:"edits"`
	Reactions []Act  `json:"reactions"`
	Files     []File `json:"files"`
}

// Act is who wrote what and when: a message, an edit or a reaction.
type Act struct {
	ID        string `json:"id"`
	CreatedAt int64  `json:"created_at"`
	Pubkey    string `json:"pubkey"`
	Author    string `json:"author"` // their name, or their npub if they have none
	Content   string `json:"content"`
}

// File is one that is attached to a message.
type File struct {
	Name   string `json:"name"`
	URL    string `json:"url"`
	SHA256 string `json:"sha256"`
	Type   string `json:"type"`
	Size   int64  `json:"size"`
}

// reader makes Messages of events, for every format that people read. It lasts for one page.
type reader struct {
	Export
	tx       store.Tx
	relayKey string            // what this signed for someone is theirs
	names    map[string]string // of keys and of DMs
}

func (x Export) newReader(tx store.Tx, relayKey string) *reader {
	return &reader{Export: x, tx: tx, relayKey: relayKey, names: map[string]string{}}
}

// eachMessage has write add messages to text, in their order, until that is a page.
func (r *reader) eachMessage(text *strings.Builder, write func(Message) error) (Page, error) {
	return r.page(r.tx, messageKinds, text, func(e *history.Entry) error {
		if e.Channel == "" { // a comment on an issue or an article
			return nil
		}

		m, err := r.message(e)
		if err != nil {
			return err
		}
		return write(m)
	})
}

func (r *reader) message(e *history.Entry) (m Message, err error) {
	m = Message{Seq: e.Seq, Kind: e.Kind, Time: time.Unix(e.Time(), 0).UTC().Format(time.RFC3339)}
	if m.Act, err = r.act(e); err != nil {
		return m, err
	}

	if m.Thread = e.Thread.Root; m.Thread != "" {
		_, parent := message.Answered(e.Event)
		m.ReplyTo = cmp.Or(parent, e.Tag("e"), m.Thread) // A NIP-22 comment marks no tag.
	}

	if err := r.addChannel(&m, e.Channel); err != nil {
		return m, err
	}
	if err := r.addEdits(&m, e); err != nil {
		return m, err
	}

	m.Reactions, err = r.reactions(e.ID)
	return m, err
}

func (r *reader) act(e *history.Entry) (Act, error) {
	author, err := r.author(e)
	if err != nil {
		return Act{}, err
	}

	content, err := r.nameMentions(e.Content)
	return Act{
		ID: e.ID, CreatedAt: e.Time(), Pubkey: message.Author(e.Event, r.relayKey), Author: author, Content: content,
	}, err
}

// acts reads events that come newest first, and returns them oldest first.
func (r *reader) acts(entries []*history.Entry) ([]Act, error) {
	acts := []Act{}
	for _, e := range slices.Backward(entries) {
		act, err := r.act(e)
		if err != nil {
			return nil, err
		}
		acts = append(acts, act)
	}
	return acts, nil
}

func (r *reader) addChannel(m *Message, id string) error {
	c, err := r.tx.Channels.Get(id)
	if c == nil {
		return err
	}

	m.ChannelID, m.Channel, m.DM = c.ID, c.Name, c.Type == channel.DM
	if m.DM {
		m.Channel, err = r.participants(id)
	}
	return err
}

func (r *reader) participants(dm string) (string, error) {
	if names, known := r.names[dm]; known {
		return names, nil
	}

	members, err := r.tx.Channels.Members(dm)
	if err != nil {
		return "", err
	}

	names := make([]string, len(members))
	for i, member := range members {
		if names[i], err = r.name(member.Key); err != nil {
			return "", err
		}
	}

	slices.Sort(names)
	r.names[dm] = strings.Join(names, ", ")
	return r.names[dm], nil
}

// addEdits gives a message the text and the files of its latest version.
func (r *reader) addEdits(m *Message, e *history.Entry) error {
	edits, err := message.Edits(r.tx.Events, e.ID)
	if err != nil {
		return err
	}

	edits = slices.DeleteFunc(edits, r.isGone)
	if m.Edits, err = r.acts(edits); err != nil {
		return err
	}

	latest := e
	if len(edits) > 0 {
		latest = edits[0]
		m.Original, m.Content = m.Content, m.Edits[len(edits)-1].Content
	}

	m.Files = attachedTo(latest.Event)
	return nil
}

func (r *reader) reactions(id string) ([]Act, error) {
	filter := protocol.Filter{Kinds: []int{protocol.KindReaction}, Tags: map[string][]string{"e": {id}}}
	entries, err := history.Entries(r.tx.Events, filter, math.MaxInt32)
	if err != nil {
		return nil, err
	}

	reactions, err := r.acts(slices.DeleteFunc(entries, func(e *history.Entry) bool {
		return message.ReactionTarget(e.Event) != id || r.isGone(e)
	}))
	for i, reaction := range reactions {
		reactions[i].Content = cmp.Or(reaction.Content, "+")
	}
	return reactions, err
}

// attachedTo reads an event's imeta tags. Those of an imported event may say anything.
func attachedTo(e *protocol.Event) []File {
	files := []File{}
	for _, tag := range e.Named("imeta") {
		fields := map[string]string{}
		for _, field := range tag[1:] {
			key, value, _ := strings.Cut(field, " ")
			fields[key] = value
		}

		size, _ := strconv.ParseInt(fields["size"], 10, 64) // 0 stands for unknown
		files = append(files, File{
			Name: fields["filename"], URL: fields["url"], SHA256: fields["x"], Type: fields["m"], Size: size,
		})
	}
	return files
}

// author returns the name that an event is shown under.
func (r *reader) author(e *history.Entry) (string, error) {
	if name := message.WorkflowName(e.Event); name != "" {
		return name, nil
	}
	return r.name(message.Author(e.Event, r.relayKey))
}

func (r *reader) name(key string) (string, error) {
	if name, known := r.names[key]; known {
		return name, nil
	}

	entry, err := history.Current(r.tx.Events, protocol.KindProfile, key, "")
	if err != nil {
		return "", err
	}

	var name string
	if entry != nil && !r.Erased.takes(entry) {
		name = profile.NameIn(entry.Event)
	}

	r.names[key] = cmp.Or(fmt.Sprintf("%.*s", profile.MaxName, name), protocol.Npub(key))
	return r.names[key], nil
}

var mention = regexp.MustCompile(`nostr:(npub|nprofile)1[02-9ac-hj-np-z]+`)

func (r *reader) nameMentions(content string) (_ string, err error) {
	content = mention.ReplaceAllStringFunc(content, func(text string) string {
		key, fault := protocol.ParseKey(text)
		if fault != nil {
			return text
		}
		name, nameErr := r.name(key)
		err = cmp.Or(err, nameErr)
		return "@" + name
	})
	return content, err
}

// reactionText lists who reacted, by emoji, as in "👍 Ann, Bob; 🎉 Cy".
func (m Message) reactionText() string {
	var emojis []string
	names := map[string][]string{}
	for _, reaction := range m.Reactions {
		if names[reaction.Content] == nil {
			emojis = append(emojis, reaction.Content)
		}
		names[reaction.Content] = append(names[reaction.Content], reaction.Author)
	}

	groups := make([]string, len(emojis))
	for i, emoji := range emojis {
		groups[i] = emoji + " " + strings.Join(names[emoji], ", ")
	}
	return strings.Join(groups, "; ")
}

// fileText lists the files, each by its name and its link.
func (m Message) fileText() string {
	files := make([]string, len(m.Files))
	for i, file := range m.Files {
		files[i] = strings.TrimSpace(file.Name + " " + file.URL)
	}
	return strings.Join(files, " ; ") // A sign right after a link would be taken for part of it.
}
