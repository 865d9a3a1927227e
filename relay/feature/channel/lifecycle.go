package channel

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/protocol"
)

// maxText bounds a name, description, topic or purpose, in bytes: the relay signs
// them anew each time that someone joins.
const maxText = 8192

// CleanName returns a channel's name without the # and spaces that people type around it.
func CleanName(name string) string {
	return strings.TrimSpace(strings.TrimLeftFunc(name, func(r rune) bool { return r == '#' || unicode.IsSpace(r) }))
}

// Create carries out kind 9007.
func (r Rules) Create() error {
	e := r.Event
	if err := checkChosenID(e.Event); err != nil {
		return err
	}

	c := &Channel{
		ID:        cmp.Or(e.NamedChannel(), uuid.NewString()),
		Type:      cmp.Or(Type(e.Tag("channel_type")), Stream),
		CreatedBy: r.Actor,
		CreatedAt: r.Now.Unix(),
	}
	tags := append(withVisibility(e.Event), protocol.Tag{"name", c.ID}) // NIP-29's clients name it afterwards
	for _, name := range []string{"name", "visibility", "about", "ttl"} {
		if tag := tags.Find(name); tag != nil {
			if err := r.set(c, name, tag[1]); err != nil {
				return err
			}
		}
	}
	// A DM is only made by 41010, which proves that its members are its party.
	if c.Type != Stream && c.Type != Forum && c.Type != Workflow {
		return protocol.Refuse(http.StatusBadRequest, "invalid channel_type: %s", c.Type)
	}
	if taken, err := r.Store.Get(c.ID); err != nil {
		return err
	} else if taken != nil {
		return protocol.Duplicate("channel already exists")
	}
	if forHuddle := c.Private && c.TTL != 0; !forHuddle {
		if err := r.refuseGuest("create channels"); err != nil {
			return err
		}
	}

	e.Channel = c.ID // with or without an h tag, so that it gives no private name away
	if err := r.Store.Put(c); err != nil {
		return err
	}
	if err := r.Store.PutMember(c.ID, Member{Key: r.Actor, Role: Owner}); err != nil {
		return err
	}
	r.Announce(c.ID, "channel_created", nil)
	r.Audit("channel_created", c.ID, audit.Fields{Name: "#" + c.Name})
	r.notify(protocol.KindJoinedNotice, c, r.Actor)
	r.record(protocol.KindPutUser, c, protocol.Tag{"p", r.Actor, string(Owner)})
	return r.Describe(c)
}

// checkChosenID refuses an h tag that the channel's lists would not repeat, since its
// creator would then look for the channel under the wrong id.
func checkChosenID(e *protocol.Event) error {
	id := e.NamedChannel()
	for _, tag := range e.Named("h") {
		if id == "" || len(tag) < 2 || !strings.EqualFold(tag[1], id) {
			return protocol.Invalid("a channel's id (the h tag) must be one UUID, with its hyphens; " +
				"leave it out to be given one, or create the channel in Skep's chat")
		}
	}
	return nil
}

// withVisibility returns a command's tags, with NIP-29's flags in Buzz's spelling. The first
// tag of a name counts, so "private" wins over whatever else is said.
func withVisibility(e *protocol.Event) protocol.Tags {
	tags := slices.Clone(e.Tags)
	if len(e.Named("private")) > 0 {
		return slices.Insert(tags, 0, protocol.Tag{"visibility", "private"})
	}
	if len(e.Named("public")) > 0 {
		return append(tags, protocol.Tag{"visibility", "open"})
	}
	return tags
}

// set changes the field that a tag names.
func (r Rules) set(c *Channel, name, value string) error {
	if len(value) > maxText {
		return protocol.Invalid("%s too long (%d bytes, max %d)", name, len(value), maxText)
	}
	switch name {
	case "name":
		if c.Name = CleanName(value); c.Name == "" {
			return protocol.Invalid("channel name is required")
		}
	case "about":
		c.About = value
	case "topic":
		c.Topic = value
	case "purpose":
		c.Purpose = value
	case "visibility":
		if c.Private = value == "private"; !c.Private && value != "open" {
			return protocol.Refuse(http.StatusBadRequest, "invalid visibility: %s", value)
		}
	case "archived":
		if c.Archived = value == "true"; !c.Archived && value != "false" {
			return protocol.Invalid("invalid archived value: %s (must be true or false)", value)
		}
	case "ttl":
		ttl, _ := strconv.ParseInt(value, 10, 64) // 0 for what is no number
		if value != "" && (ttl <= 0 || ttl > math.MaxInt32) {
			return protocol.Invalid("invalid ttl value: %s (must be a positive number of seconds, or empty to clear)",
				value)
		}
		c.TTL = ttl
	}
	c.Deadline = r.Now.Unix() + c.TTL
	return nil
}

var (
	managersFields = []string{"name", "about", "archived", "visibility", "ttl"}
	membersFields  = []string{"topic", "purpose"}
)

// Edit carries out kind 9002.
func (r Rules) Edit() error {
	c, rights, err := r.Rights()
	if err != nil {
		return err
	}

	var edits protocol.Tags
	for _, tag := range withVisibility(r.Event.Event) {
		switch {
		case len(tag) < 2 || slices.ContainsFunc(edits, func(seen protocol.Tag) bool { return seen[0] == tag[0] }):
		case slices.Contains(managersFields, tag[0]):
			if !rights.Role.Elevated() && !rights.OwnsOwner {
				return protocol.Invalid("actor not authorized for name/about/archived/visibility/ttl changes")
			}
			edits = append(edits, tag)
		case slices.Contains(membersFields, tag[0]):
			if rights.Role == None && !rights.OwnsOwner {
				return protocol.Invalid("not a member")
			}
			edits = append(edits, tag)
		}
	}
	if len(edits) == 0 {
		return protocol.Invalid("kind:%d must include at least one metadata tag "+
			"(name, about, archived, topic, purpose, visibility, ttl)", protocol.KindEditChannel)
	}
	if c.Archived && r.Event.Tag("archived") != "false" {
		return ErrArchived
	}
	if edits.Find("visibility") != nil || edits.Find("ttl") != nil {
		if err := r.refuseGuest("change a channel's visibility or ttl"); err != nil {
			return err
		}
	}
	return r.Amend(c, edits)
}

// Amend applies tags of kind 9002 to a channel, and tells those concerned. It asks
// for no permission.
func (r Rules) Amend(c *Channel, edits protocol.Tags) error {
	before := *c
	for _, tag := range edits {
		if err := r.set(c, tag[0], tag[1]); err != nil {
			return err
		}
		r.announceEdit(&before, c, tag[0], tag[1])
	}
	if before.Archived && !c.Archived { // agents subscribe again when they are told that they were added
		if err := r.notifyMembers(protocol.KindJoinedNotice, c); err != nil {
			return err
		}
	}
	return r.Save(c)
}

// announceEdit tells the channel and the audit log that a tag has made c out of before.
func (r Rules) announceEdit(before, c *Channel, name, value string) {
	what, message, fields := name+"_changed", Fields{name: value}, audit.Fields{To: value}

	switch name {
	case "name":
		r.Audit("channel_renamed", c.ID, audit.Fields{From: before.Name, To: c.Name})
		return
	case "about":
		r.Audit(what, c.ID, fields)
		return
	case "archived":
		what, message, fields = "channel_unarchived", nil, audit.Fields{}
		if c.Archived {
			what = "channel_archived"
		}
	case "ttl":
		message, fields = Fields{"ttl_seconds": nil}, audit.Fields{Count: c.TTL}
		if c.TTL != 0 {
			message["ttl_seconds"] = c.TTL
		}
	}

	r.Announce(c.ID, what, message)
	r.Audit(what, c.ID, fields)
}

// Delete carries out kind 9008.
func (r Rules) Delete() error {
	c, rights, err := r.Rights()
	switch {
	case err != nil:
		return err
	case rights.Role != Owner && !rights.OwnsOwner:
		return protocol.Invalid("only owner can delete group")
	case c.Archived && !r.Operator:
		return ErrArchived
	}
	return r.drop(c)
}

func (r Rules) drop(c *Channel) error {
	c.Deleted = true
	r.Audit("channel_deleted", c.ID, audit.Fields{Name: "#" + c.Name})
	r.ChannelChanged(c.ID)
	if err := r.notifyMembers(protocol.KindLeftNotice, c); err != nil {
		return err
	}
	return r.Store.Put(c)
}
