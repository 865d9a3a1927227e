// Package message holds the rules for what is said in channels: threads, reactions,
// edits and deletions.
package message

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// Rules checks and applies an act's event. It builds on the rules of channels.
type Rules struct {
	channel.Rules
	Threads Store
}

// visible returns the stored event with that id if the actor may see it, or nil.
// An event that they may not see is the same to them as one that is not there.
func (r Rules) visible(id string) (*history.Entry, error) {
	target, err := r.Events.Get(id)
	if target == nil || r.Operator || r.Actor == r.RelayKey {
		return target, err
	}
	if !target.Addresses(r.Actor) && target.PubKey != r.Actor {
		return nil, nil
	}
	if target.Channel == "" || target.Channel == r.Event.Channel {
		return target, nil
	}
	if _, err = channel.Access(r.Store, target.Channel, r.Actor); errors.Is(err, channel.ErrNoAccess) {
		return nil, nil
	}
	return target, err
}

// sibling returns the target of the event's first e tag, which must be in the same
// channel. The texts are those for a missing tag and a missing target.
func (r Rules) sibling(noTag, noTarget string) (*history.Entry, error) {
	id := r.Event.Tag("e")
	if !protocol.IsID(id) {
		return nil, protocol.Invalid("%s", noTag)
	}

	target, err := r.visible(id)
	switch {
	case err != nil:
		return nil, err
	case target == nil:
		return nil, protocol.Invalid("%s", noTarget)
	case target.Channel != r.Event.Channel:
		return nil, protocol.Invalid("target event belongs to a different channel")
	}
	return target, nil
}

// Author returns whose event it is. A message or reaction that the relay signed for
// a workflow is its owner's; the relay's lists and notices are only the relay's.
func Author(e *protocol.Event, relayKey string) string {
	if e.PubKey == relayKey && (e.Kind == protocol.KindMessage || e.Kind == protocol.KindReaction) {
		return cmp.Or(e.Tag("actor"), e.Tag("p"), relayKey)
	}
	return e.PubKey
}

const workflowNameTag = "workflow-name"

// WorkflowTag names the webhook or other workflow that posts a message, in one short line. The name
// that its caller goes by, if any, only follows: no caller passes for another webhook.
func WorkflowTag(name, caller string) protocol.Tag {
	name = fmt.Sprintf("%.64s", oneLine(name))
	if caller = oneLine(caller); caller != "" && !strings.EqualFold(caller, name) {
		name += fmt.Sprintf(" · %.32s", caller)
	}
	return protocol.Tag{workflowNameTag, name}
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control)
	}), " ")
}

// RefuseWorkflowTag keeps that tag from what members send. So it holds on any stored event, also on
// one that the relay signed with an earlier key.
func RefuseWorkflowTag(e *protocol.Event) error {
	if e.Tag(workflowNameTag) != "" {
		return protocol.Invalid("only the relay may add a %s tag", workflowNameTag)
	}
	return nil
}

// WorkflowName returns the name to show for a message that a webhook or another workflow
// posted, or "" for any other. Members name workflows, so it is marked: none passes for a person.
func WorkflowName(e *protocol.Event) string {
	name := e.Tag(workflowNameTag)
	if name == "" {
		return ""
	}
	return name + " (automated)"
}

// actorIs reports whether the actor is that author, and whether the author is their agent.
func (r Rules) actorIs(author string) (self, owner bool, err error) {
	if author == r.Actor {
		return true, false, nil
	}
	standing, err := r.Standings.Get(author)
	return false, standing.Owner == r.Actor, err
}
