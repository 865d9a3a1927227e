package moderation

import (
	"cmp"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

func (r Rules) communityName() string { return cmp.Or(r.Community.Name, "Skep") }

// notify sends a key a direct message from the relay. The source is the id of the
// action or report that it is about.
func (r Rules) notify(key, source, text, reason string) error {
	// The relay opens the DM in its own name, so that nothing in it names the moderator.
	moderator := r.Actor
	r.Actor = r.RelayKey
	defer func() { r.Actor = moderator }()

	if err := r.introduce(); err != nil {
		return err
	}
	dm, _, err := r.EnsureDM([]string{r.RelayKey, key})
	if err != nil {
		return err
	}
	if reason != "" {
		text += "\n\nReason: " + reason
	}
	r.Emit(act.Draft{Channel: dm.ID, Draft: protocol.Draft{
		Kind: protocol.KindMessage, Content: text, Tags: protocol.Tags{{"h", dm.ID}, {"moderation_source", source}},
	}})
	return r.Unhide(dm, key)
}

// introduce gives the relay's key a profile, so that clients can name the sender.
func (r Rules) introduce() error {
	name := r.communityName() + " Moderation"
	content := protocol.JSON(map[string]string{
		"name": name, "display_name": name,
		"about": "Tells you what this community's moderators have decided. Nobody reads replies.",
	})
	current, err := history.Current(r.Events, protocol.KindProfile, r.RelayKey, "")
	if err != nil {
		return err
	}
	if current == nil || current.Content != content {
		r.Emit(act.Draft{Draft: protocol.Draft{Kind: protocol.KindProfile, Content: content}})
	}
	return nil
}
