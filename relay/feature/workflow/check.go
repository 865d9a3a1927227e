package workflow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/feature/workflow/payload"
	"github.com/skep-relay/skep/relay/protocol"
)

// This file finds what would fail a step, and changes nothing.

var errNoMessage = failure("there is no message to react to, as none triggered the run")

// checkFirstStep returns the fault of a run that would fail before it has done anything,
// so that the caller is not told that its message is safe. Otherwise it returns that step's warnings.
func (j job) checkFirstStep(body *payload.Payload) (warnings []string, err error) {
	d, err := j.definition()
	if err != nil {
		return nil, err
	}

	s := &scope{trigger: j.run.Work.Trigger, body: body}
	for _, step := range d.Steps {
		if step.If != nil && slices.ContainsFunc(step.If.Variables(), isOutput) {
			return nil, nil // it cannot be judged yet
		}

		acts, err := j.check(step, s)
		if err != nil {
			return nil, fmt.Errorf("step %s: %w", step.ID, err)
		}
		if acts {
			return j.warnings(step, s)
		}
	}

	return nil, nil
}

// warnings tells of the names that will call nobody in a step's message, if it posts one.
func (j job) warnings(step definition.Step, s *scope) ([]string, error) {
	if step.Action != definition.SendMessage {
		return nil, nil
	}

	f, err := s.fill(step)
	if err != nil {
		return nil, err
	}

	_, warnings, err := j.mentions(f)
	return warnings, err
}

func isOutput(variable string) bool { return strings.HasPrefix(variable, "steps_") }

// check does a step's checks alone, and reports whether it would do more than wait.
func (j job) check(step definition.Step, s *scope) (bool, error) {
	holds, err := s.holds(step)
	if err != nil {
		return false, err
	}
	if !holds || step.Action == definition.Delay {
		return false, nil
	}

	f, err := s.fill(step)
	if err != nil {
		return false, err
	}

	switch step.Action {
	case definition.SendMessage:
		err = j.checkMessage(f)
	case definition.SendDM:
		_, err = j.recipient(f)
	case definition.AddReaction:
		err = errNoMessage
	case definition.RequestApproval:
		_, err = j.approver(f)
	default:
	}

	return true, err
}

func (j job) checkMessage(step filled) error {
	if step.target != "" && protocol.ChannelID(step.target) != j.w.Channel {
		return failure("channel must be the workflow's own (%s)", j.w.Channel)
	}
	return checkText(step.text)
}

// recipient returns the key that a DM goes to, if it can be sent.
func (j job) recipient(step filled) (string, error) {
	if err := checkText(step.text); err != nil {
		return "", err
	}

	to, err := j.person(j.w.Channel, "to", step.target)
	if err != nil {
		return "", err
	}

	_, err = j.Membership.AdmitAbsent(to)
	if protocol.AsRefusal(err) != nil {
		return "", failure("the recipient is not a member of the relay")
	}
	if err != nil {
		return "", err
	}

	err = channel.CheckReach(j.Messages.Store, to, []string{j.w.Owner})
	if protocol.AsRefusal(err) != nil {
		return "", failure("the recipient is a guest who shares no channel with the workflow's owner")
	}
	return to, err
}
