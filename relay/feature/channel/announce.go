package channel

import (
	"maps"
	"strconv"
	"time"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// Fields is the content of a system message.
type Fields map[string]any

// Announce says in a channel what the actor did there.
func (r Rules) Announce(id, what string, more Fields) {
	fields := Fields{"type": what, "actor": r.Actor}
	maps.Copy(fields, more)
	r.systemMessage(id, fields)
}

func (r Rules) systemMessage(id string, fields Fields) {
	r.Emit(act.Draft{Channel: id, Draft: protocol.Draft{
		Kind: protocol.KindSystemMessage, Tags: protocol.Tags{{"h", id}}, Content: protocol.JSON(fields),
	}})
}

// notify tells a key that it was added or removed. The notice is global, since a
// key that was removed could no longer read it in the channel.
func (r Rules) notify(kind int, c *Channel, key string) {
	what := "member_added"
	if kind == protocol.KindLeftNotice {
		what = "member_removed"
	}
	r.Emit(act.Draft{Audience: protocol.Addressees, Draft: protocol.Draft{
		Kind:    kind,
		Tags:    protocol.Tags{{"p", key}, {"h", c.ID}},
		Content: protocol.JSON(Fields{"type": what, "channel_id": c.ID, "actor": r.Actor}),
	}})
}

// record has the relay sign the kind 9000 or 9001 by which NIP-29's clients follow who is in a
// channel, unless the event that is being handled is that already.
func (r Rules) record(kind int, c *Channel, p protocol.Tag) {
	if e := r.Event; e != nil && e.Kind == kind && e.Channel == c.ID && e.Tag("p") == p[1] {
		return
	}
	r.Emit(act.Draft{Channel: c.ID, Draft: protocol.Draft{Kind: kind, Tags: protocol.Tags{{"h", c.ID}, p}}})
}

func (r Rules) notifyMembers(kind int, c *Channel) error {
	members, err := r.Store.Members(c.ID)
	for _, m := range members {
		r.notify(kind, c, m.Key)
	}
	return err
}

// Describe has the relay sign a channel's three discovery events anew, and has live
// delivery follow its present members.
func (r Rules) Describe(c *Channel) error {
	members, err := r.Store.Members(c.ID)
	if err != nil {
		return err
	}

	var admins, everyone protocol.Tags
	for _, m := range members {
		everyone = append(everyone, protocol.Tag{"p", m.Key, "", string(m.Role)})
		if m.Role.Elevated() {
			admins = append(admins, protocol.Tag{"p", m.Key, string(m.Role)})
		}
	}

	emit := func(kind int, tags protocol.Tags) {
		tags = append(protocol.Tags{{"d", c.ID}}, tags...)
		r.Emit(act.Draft{Channel: c.ID, Draft: protocol.Draft{Kind: kind, Tags: tags}})
	}
	emit(protocol.KindChannelMetadata, metadata(c, members))
	emit(protocol.KindChannelAdmins, admins)
	emit(protocol.KindChannelMembers, everyone)
	r.ChannelChanged(c.ID)
	return nil
}

// describeAddition is Describe, but leaves a long list to be signed after the write.
func (r Rules) describeAddition(c *Channel) error {
	count, err := r.Store.CountMembers(c.ID, history.ShortList+1)
	if err != nil {
		return err
	}
	if count <= history.ShortList {
		return r.Describe(c)
	}

	r.Outdate(history.List{Kind: protocol.KindChannelMembers, Channel: c.ID})
	r.ChannelChanged(c.ID)
	return nil
}

func metadata(c *Channel, members []Member) protocol.Tags {
	tags := protocol.Tags{{"name", c.Name}}
	add := func(when bool, tag ...string) {
		if when {
			tags = append(tags, tag)
		}
	}

	add(c.About != "", "about", c.About)
	add(c.Private, "private")
	add(!c.Private, "public")
	add(c.Type == DM, "hidden")
	for _, m := range members {
		add(c.Type == DM, "p", m.Key)
	}

	add(c.Private, "closed") // NIP-29's clients offer to join the others
	add(true, "t", string(c.Type))
	add(c.Topic != "", "topic", c.Topic)
	add(c.Purpose != "", "purpose", c.Purpose)
	add(c.Archived, "archived", "true")
	add(c.TTL != 0, "ttl", strconv.FormatInt(c.TTL, 10))
	add(c.TTL != 0, "ttl_deadline", time.Unix(c.Deadline, 0).UTC().Format(time.RFC3339))
	return tags
}
