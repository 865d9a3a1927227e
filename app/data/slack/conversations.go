package slack

import (
	"archive/zip"
	"cmp"
	"html"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/imported"
	"github.com/skep-relay/skep/relay/feature/member"
)

// maxText bounds a channel's name, topic and purpose, in characters. Slack allows 250.
const maxText = 1000

// conversation is a channel or a DM in the export.
type conversation struct {
	id      string
	channel channel.Channel
	creator string
	members []string
	pins    map[int64]string // who pinned the message of each time
	folder  string
	days    []*zip.File
}

func (c *conversation) isDM() bool { return c.channel.Type == channel.DM }

// readConversations returns those that the export lists, each with its files.
func (run *importing) readConversations() (all []*conversation, _ error) {
	for _, list := range []string{channelList, "groups.json", "mpims.json", "dms.json"} {
		for item, err := range items(run.archive.lists[list]) {
			if err != nil {
				return nil, err
			}

			c := run.parseConversation(item, list)
			if _, twice := run.channelNames[c.id]; twice || c.id == "" {
				continue
			}
			run.channelNames[c.id] = c.channel.Name
			all = append(all, c)
		}
	}

	run.shareOutFolders(all)
	return slices.DeleteFunc(all, func(c *conversation) bool { return c.isDM() && c.days == nil }), nil
}

func (run *importing) parseConversation(item gjson.Result, list string) *conversation {
	text := func(path string) string { return clip(html.UnescapeString(item.Get(path).Str), maxText) }

	c := &conversation{id: text("id"), creator: text("creator"), pins: map[int64]string{}}
	c.channel = channel.Channel{
		Type: channel.Stream, Name: cmp.Or(channel.CleanName(text("name")), c.id),
		About: text("purpose.value"), Topic: text("topic.value"),
		Private: list != channelList || item.Get("is_private").Bool(), Archived: item.Get("is_archived").Bool(),
		CreatedAt: min(item.Get("created").Int(), run.now.Unix()),
	}
	if list == "mpims.json" || list == "dms.json" || item.Get("is_mpim").Bool() || item.Get("is_im").Bool() {
		c.channel.Type, c.channel.Private = channel.DM, true
	}

	c.folder = spelling(text("name"))
	if run.archive.days[c.folder] == nil {
		c.folder = c.id
	}

	for _, id := range item.Get("members").Array() {
		c.members = append(c.members, strings.Clone(id.Str))
	}
	slices.Sort(c.members)
	c.members = slices.Compact(c.members)

	for _, pin := range item.Get("pins").Array() {
		c.pins[microseconds(pin.Get("id").String())] = strings.Clone(pin.Get("user").Str)
	}
	return c
}

// shareOutFolders gives each conversation its files. A folder that two have a claim to goes to neither,
// since one of them may be private.
func (run *importing) shareOutFolders(all []*conversation) {
	claims := map[string][]*conversation{}
	for _, c := range all {
		claims[c.folder] = append(claims[c.folder], c)
	}

	for _, folder := range slices.Sorted(maps.Keys(run.archive.days)) {
		switch owners := claims[folder]; {
		case len(owners) == 1:
			owners[0].days = run.archive.days[folder]
		case len(owners) > 1:
			run.report.skip("the folder " + folder + ": several conversations have its name")
		case !strings.HasPrefix(folder, "FC:"): // comments on a file, which are in no channel
			run.report.skip("the folder " + folder + ": the export lists no such conversation")
		}
	}
}

// place returns the id of a conversation's channel, and reports whether that takes messages. One that
// was deleted here does not. In a preview, a channel that is still to be made has no id.
func (run *importing) place(c *conversation) (id string, open bool, _ error) {
	members, err := run.membersOf(c)
	if err != nil {
		return "", false, err
	}

	described := imported.Conversation{Origin: c.id, Channel: c.channel, Members: members, AsOf: run.archive.asOf}
	i := slices.IndexFunc(run.channels, func(known imported.Channel) bool { return known.Origin == c.id })

	var record imported.Channel
	if i >= 0 {
		record = run.channels[i]
	}

	err = run.write(func(tx *ingest.Tx) (err error) {
		record, err = tx.ImportRules().PutConversation(described, run.channels)
		return err
	})
	if err != nil {
		return "", false, err
	}

	if i < 0 && run.Preview { // The channel that it would go into may have a retention of its own.
		err = run.read(func(tx store.Tx) error {
			namesake, err := imported.Namesake(tx.Channels, described, run.channels)
			if namesake != nil {
				record.ID = namesake.ID
			}
			return err
		})
		if err != nil {
			return "", false, err
		}
	}
	if i < 0 {
		run.channels = append(run.channels, record)
		run.report.countNew(c)
		return record.ID, true, nil
	}

	err = run.read(func(tx store.Tx) error {
		live, err := channel.Live(tx.Channels, record.ID)
		open = live != nil
		return err
	})
	return record.ID, open, err
}

// membersOf returns all of a DM's participants, and those of a channel's members who get a link. Its
// creator owns a channel, or else the first of them who is no guest.
func (run *importing) membersOf(c *conversation) (members []channel.Member, _ error) {
	owner := -1
	for _, id := range c.members {
		if listed := run.people[id]; !c.isDM() && (listed == nil || listed.Role == member.None) {
			continue
		}

		p, err := run.person(id, "")
		if err != nil {
			return nil, err
		}

		if p.Role == member.Member && (owner < 0 || id == c.creator) {
			owner = len(members)
		}
		members = append(members, channel.Member{Key: p.Key, Role: channel.Plain})
	}

	if owner >= 0 && !c.isDM() {
		members[owner].Role = channel.Owner
	}
	return members, nil
}
