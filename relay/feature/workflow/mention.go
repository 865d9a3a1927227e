package workflow

import (
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// mentions returns the tags of those whom a step's message calls for, and the warnings about names that call nobody.
func (j job) mentions(step filled) (tags protocol.Tags, warnings []string, err error) {
	if !strings.Contains(step.text, "@") {
		return nil, nil, nil
	}

	d, err := j.directory(j.w.Channel)
	if err != nil {
		return nil, nil, err
	}

	written, _ := d.Mentions(string(step.Text))
	keys, warnings := d.Mentions(step.text)
	for _, key := range keys {
		tags = append(tags, mentionTags(key, slices.Contains(written, key))...)
	}
	return tags, warnings, nil
}

// mentionTags calls for a key. An agent takes the call for one by the workflow's owner only if the
// owner wrote its name: a name that came in by a variable is somebody else's choice.
func mentionTags(key string, isWritten bool) protocol.Tags {
	if isWritten {
		return protocol.Tags{{"p", key}, {message.WorkflowMentionTag, key}}
	}
	return protocol.Tags{{"p", key}}
}

func (r Rules) directory(channelID string) (*profile.Directory, error) {
	members, err := r.Messages.Store.Members(channelID)
	if err != nil {
		return nil, err
	}

	d := &profile.Directory{}
	for _, m := range members {
		name, err := profile.Name(r.Messages.Events, m.Key)
		if err != nil {
			return nil, err
		}

		standing, err := r.Membership.Store.Get(m.Key)
		if err != nil {
			return nil, err
		}
		d.Add(name, m.Key, standing.IsAgent() || m.Role == channel.Bot)
	}

	return d, nil
}

// person returns the key that a step's field stands for: a key, or the name of one of
// the channel's members, with or without an @.
func (r Rules) person(channelID, field, text string) (string, error) {
	if key, err := protocol.ParseKey(text); err == nil {
		latest, err := member.Latest(r.Membership.Store, key) // a definition outlives the keys that it names
		return latest.Key, err
	}

	d, err := r.directory(channelID)
	if err != nil {
		return "", err
	}

	keys := d.Named(text)
	if len(keys) != 1 {
		return "", failure("`%s` is neither a public key nor the name of exactly one member of the channel", field)
	}
	return keys[0], nil
}
