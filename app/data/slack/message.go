package slack

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/slacktext"
	"github.com/skep-relay/skep/relay/protocol"
)

// message is one entry of a day's file.
type message struct {
	gjson.Result
	// Slack's times, in microseconds. The first two are also its ids.
	sentAt, rootAt, editedAt int64
}

// notices are the subtypes in which Slack says what happened, and nobody says anything.
var notices = []string{
	"channel_join", "channel_leave", "channel_topic", "channel_purpose", "channel_name", "channel_archive",
	"channel_unarchive", "channel_convert_to_private", "channel_convert_to_public",
	"group_join", "group_leave", "group_topic", "group_purpose", "group_name", "group_archive", "group_unarchive",
	"bot_add", "bot_remove", "bot_enable", "bot_disable", "pinned_item", "unpinned_item",
	"message_changed", "message_deleted", "message_replied",
}

func isNotice(item gjson.Result) bool { return slices.Contains(notices, item.Get("subtype").Str) }

func parseMessage(item gjson.Result) message {
	m := message{Result: item, sentAt: microseconds(item.Get("ts").String())}
	m.editedAt = microseconds(item.Get("edited.ts").String())
	if root := microseconds(item.Get("thread_ts").String()); root < m.sentAt {
		m.rootAt = root
	}
	return m
}

// microseconds reads a time such as "1736478514.897649". It returns 0 for what is none.
func microseconds(ts string) int64 {
	seconds, fraction, _ := strings.Cut(ts, ".")
	n, err := strconv.ParseUint(seconds+(fraction + "000000")[:6], 10, 62)
	if err != nil {
		return 0
	}
	return int64(n) //nolint:gosec // it has 62 bits
}

// text returns a message as Markdown, and the tags of those whom it mentions. They are Buzz's tags
// for a mention that alerts nobody.
func (run *importing) text(m message) (markdown string, mentions protocol.Tags) {
	converter := slacktext.Converter{
		Channel: func(id string) string { return run.channelNames[id] },
		User: func(id string) string {
			p := run.people[id]
			if p == nil {
				return ""
			}
			if mentions.FindWithValue("mention", p.mentionKey) == nil {
				mentions = append(mentions, protocol.Tag{"mention", p.mentionKey})
			}
			return p.mentionName
		},
	}

	markdown = converter.Message(m.Raw)
	for _, file := range m.files() {
		address := addressOf(file)
		if address != "" && strings.Contains(markdown, address) { // Old exports link to it in the text.
			continue
		}

		name := cmp.Or(file.Get("title").Str, file.Get("name").Str, "A file that the export leaves out")
		markdown += "\n\n" + slacktext.Link(slacktext.Escape(name), address)
	}

	if markdown == "" && m.Get("subtype").Str == "huddle_thread" {
		markdown = "A huddle"
	}
	return strings.Trim(markdown, "\n"), mentions
}

func (m message) files() []gjson.Result {
	return append(m.Get("files").Array(), m.Get("file").Array()...)
}

// addressOf returns the link to a file. An export's own links end in a token that opens every file of
// the workspace, so that is left off.
func addressOf(file gjson.Result) string {
	address, _, _ := strings.Cut(cmp.Or(file.Get("permalink").Str, file.Get("url_private").Str), "?t=")
	return address
}

// signMessage returns nil for a message that has nothing to show. Root is the event that it answers, or "".
func (t *transcript) signMessage(m message, author *person, root string) *protocol.Event {
	text, mentions := t.text(m)
	if text == "" {
		return nil
	}

	// NIP-48 says where an event is from. It also keeps apart the same words within one second.
	tags := protocol.Tags{{"h", t.channel}, {"proxy", t.conversation.id + "/" + m.Get("ts").String(), "slack"}}
	if root != "" {
		tags = append(tags, protocol.Tag{"e", root, "", "reply"})
		if m.Get("subtype").Str == "thread_broadcast" {
			tags = append(tags, protocol.Tag{"broadcast", "1"})
		}
	}

	draft := protocol.Draft{Kind: protocol.KindMessage, Tags: append(tags, mentions...), Content: text}
	return author.signer.Sign(draft, time.UnixMicro(m.sentAt))
}

// signEdit brings a message that was imported earlier up to date.
func (t *transcript) signEdit(m message, author *person, target string) *protocol.Event {
	text, mentions := t.text(m)
	tags := append(protocol.Tags{{"h", t.channel}, {"e", target}}, mentions...)
	draft := protocol.Draft{Kind: protocol.KindEdit, Tags: tags, Content: text}
	return author.signer.Sign(draft, time.UnixMicro(m.editedAt))
}

// signMarks returns a message's reactions and its pin. Each is dated as the message is, so that
// every import makes the same event of it.
func (t *transcript) signMarks(m message, author *person, target string) (marks []*protocol.Event, _ error) {
	sign := func(by *person, kind int, content string) {
		draft := protocol.Draft{Kind: kind, Tags: protocol.Tags{{"h", t.channel}, {"e", target}}, Content: content}
		marks = append(marks, by.signer.Sign(draft, time.UnixMicro(m.sentAt)))
	}

	for _, reaction := range m.Get("reactions").Array() {
		name := reaction.Get("name").Str
		for _, id := range reaction.Get("users").Array() {
			p, err := t.person(id.Str, "")
			if err != nil {
				return nil, err
			}
			sign(p, protocol.KindReaction, cmp.Or(slacktext.Emoji(name), ":"+name+":"))
		}
	}

	pinner, listed := t.conversation.pins[m.sentAt]
	isHere := func(id gjson.Result) bool { return id.Str == t.conversation.id }
	if listed || slices.ContainsFunc(m.Get("pinned_to").Array(), isHere) {
		by := cmp.Or(t.people[pinner], t.people[m.Get("pinned_info.pinned_by").Str], author)
		sign(by, protocol.KindPinnedMessage, "")
	}
	return marks, nil
}
