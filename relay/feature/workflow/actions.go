package workflow

import (
	"errors"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/protocol"
)

// filled is a step with its two templates filled in.
type filled struct {
	definition.Step
	text, target string
}

// actions are those that act inside the relay.
var actions = map[definition.Action]func(job, filled) error{
	definition.SendMessage:     job.sendMessage,
	definition.SendDM:          job.sendDM,
	definition.SetChannelTopic: job.setTopic,
	definition.AddReaction:     job.addReaction,
	definition.RequestApproval: job.requestApproval,
}

func checkText(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return failure("the message is empty")
	case len(strings.ToValidUTF8(text, "\ufffd")) > protocol.MaxContentBytes:
		return failure("the message exceeds %d bytes", protocol.MaxContentBytes)
	}
	return nil
}

// post says something in the owner's name.
func (j job) post(channelID, text string, more protocol.Tags) (*protocol.Event, error) {
	tags := slices.Concat(protocol.Tags{
		{"p", j.w.Owner}, {"h", channelID}, {marker, "true"}, {message.WorkflowOwnerTag, j.w.Owner},
		message.WorkflowTag(j.w.Name, j.run.Work.Trigger.Username),
	}, more)

	e, _, err := j.Publisher.AsRelay(protocol.Draft{Kind: protocol.KindMessage, Content: text, Tags: tags})
	if err != nil {
		return nil, err
	}
	return e, j.notePosted(e.ID)
}

func (j job) sendMessage(step filled) (err error) {
	if err := j.checkMessage(step); err != nil {
		return err
	}

	thread, err := j.threadTags(step)
	if err != nil {
		return err
	}

	mentions, warnings, err := j.mentions(step)
	if err != nil {
		return err
	}

	e, err := j.post(j.w.Channel, step.text, slices.Concat(thread, mentions))
	if err != nil {
		return err
	}
	return j.complete(Output{"event_id": e.ID, "sent": true}, strings.Join(warnings, ". "))
}

// threadTags makes a step's message a reply, if it is to be one.
func (j job) threadTags(step filled) (protocol.Tags, error) {
	if !step.InThread {
		return nil, nil
	}

	id := j.run.Work.Trigger.MessageID
	if id == "" {
		return nil, failure("there is no message to reply to, as none triggered the run")
	}

	parent, err := j.Messages.Events.Get(id)
	if err != nil {
		return nil, err
	}
	if parent == nil {
		return nil, failure("the message to reply to was deleted")
	}
	return message.ReplyTags(parent.Thread.Root, parent.ID), nil
}

// sendDM writes in the owner's DM with the recipient; the owner hears from the relay.
func (j job) sendDM(step filled) error {
	to, err := j.recipient(step)
	if err != nil {
		return err
	}

	party := slices.Compact([]string{j.w.Owner, to})
	if len(party) == 1 {
		party = append(party, j.RelayKey)
	}

	dm, _, err := j.Messages.EnsureDM(party)
	if err != nil {
		return err
	}

	isWritten := len(step.Target.Placeholders()) == 0
	e, err := j.post(dm.ID, step.text, mentionTags(to, isWritten))
	if err != nil {
		return err
	}
	return j.complete(Output{"event_id": e.ID, "sent": true, "channel_id": dm.ID}, "")
}

func (j job) setTopic(step filled) error {
	c, err := channel.Access(j.Messages.Store, j.w.Channel, j.w.Owner)
	if err != nil {
		return err
	}
	if c.Archived {
		return channel.ErrArchived
	}

	engine := j.Actor
	j.Actor = j.w.Owner // whom the channel is told changed it
	err = j.Messages.Amend(c, protocol.Tags{{"topic", step.text}})
	j.Actor = engine
	if err != nil {
		return err
	}
	return j.complete(Output{"topic": step.text}, "")
}

func (j job) addReaction(step filled) error {
	target := j.run.Work.Trigger.MessageID
	if target == "" {
		return errNoMessage
	}

	tags := protocol.Tags{{"e", target}, {"h", j.w.Channel}, {"actor", j.w.Owner}, {marker, "true"}}
	_, _, err := j.Publisher.AsRelay(protocol.Draft{Kind: protocol.KindReaction, Content: step.text, Tags: tags})
	if errors.Is(err, message.ErrReactionExists) {
		return j.complete(Output{"added": false}, "it was there already")
	}
	if err != nil {
		return err
	}

	return j.complete(Output{"added": true}, "")
}
