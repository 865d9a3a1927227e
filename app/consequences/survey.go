package consequences

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/workflow"
)

// Of says what a change does to workflows, invites and newcomers, by comparing the community with what it was.
func (p Preview) Of(change func(*ingest.Tx) error) ([]string, error) {
	var before, after survey

	surveyAndChange := func(tx *ingest.Tx) error {
		if err := before.take(tx); err != nil {
			return err
		}
		return change(tx)
	}
	if err := p.relay.Pipeline.Rehearse(p.ctx, p.community.ID, surveyAndChange, after.take); err != nil {
		return nil, err
	}

	return after.since(before), nil
}

// survey is what a change may touch in passing.
type survey struct {
	workflows map[string]workflowState
	invites   map[string]invite.Invite
	standings map[string]member.Standing
	guestsIn  map[string][]string // the names of each guest's channels

	hostKey           string
	policy, allowlist bool
}

type workflowState struct {
	workflow.Workflow
	state  workflow.State
	reason string
}

func (s *survey) take(tx *ingest.Tx) error {
	policy, err := tx.Invites.Policy()
	if err != nil {
		return err
	}

	*s = survey{
		workflows: map[string]workflowState{},
		invites:   map[string]invite.Invite{},
		standings: map[string]member.Standing{},
		hostKey:   tx.HostKey, policy: policy.Active(), allowlist: settings.Allowlist.Get(tx.Settings),
	}

	invites, err := tx.Invites.All()
	if err != nil {
		return err
	}
	for _, i := range invites {
		s.invites[i.ID] = i
	}

	standings, err := tx.Members.All()
	if err != nil {
		return err
	}
	for _, standing := range standings {
		s.standings[standing.Key] = standing
	}

	if s.guestsIn, err = guestsChannels(tx, standings); err != nil {
		return err
	}

	return s.takeWorkflows(tx)
}

func (s *survey) takeWorkflows(tx *ingest.Tx) error {
	all, err := tx.Workflows.All()
	if err != nil {
		return err
	}

	authority := workflow.Authority{Membership: tx.Membership(), Channels: tx.Channels}
	for _, w := range all {
		state, reason, err := authority.State(&w)
		if err != nil {
			return err
		}
		s.workflows[w.ID] = workflowState{w, state, reason}
	}

	return nil
}

// since says what has changed since an earlier survey.
func (s *survey) since(before survey) []string {
	said := []string{}

	for _, id := range slices.Sorted(maps.Keys(before.workflows)) {
		said = append(said, s.workflowSince(before.workflows[id])...)
	}

	for _, id := range slices.Sorted(maps.Keys(before.invites)) {
		if was := before.invites[id]; was.RevokedAt == 0 && s.invites[id].RevokedAt != 0 {
			said = append(said, InviteName(was)+" will be revoked.")
		}
	}

	for key, now := range s.standings {
		was := before.standings[key]
		if was.Role == member.None && now.Role != member.None && !s.isSuccessor(key) {
			said = append(said, OfAdmission(was, s.policy, s.allowlist)...)
		}
		if now.Guest && !was.Guest && !s.isSuccessor(key) {
			said = append(said, newGuestSees(s.guestsIn[key]))
		}
	}

	return said
}

func (s *survey) isSuccessor(key string) bool {
	for _, standing := range s.standings {
		if standing.Successor == key {
			return true
		}
	}

	return false
}

func (s *survey) workflowSince(was workflowState) (said []string) {
	now := s.workflows[was.ID]
	name := was.Title()

	if was.state == workflow.Active && now.state != workflow.Active {
		said = append(said, fmt.Sprintf("The %s will stop, because %s.", name, now.reason))
	}
	if was.SecretHash != "" && now.SecretHash == "" {
		const text = "The %s will lose its secret for good, and its URL will stop working."
		said = append(said, fmt.Sprintf(text, name))
	}
	if was.Owner != s.hostKey && now.Owner == s.hostKey {
		said = append(said, fmt.Sprintf("This computer will become the owner of the %s.", name))
	}

	return said
}

// guestsChannels returns, for each guest, the names of the channels that they are in.
func guestsChannels(tx *ingest.Tx, standings []member.Standing) (map[string][]string, error) {
	names := map[string][]string{}
	for _, s := range standings {
		if !s.Guest {
			continue
		}

		joined, err := tx.Channels.Joined(s.Key)
		if err != nil {
			return nil, err
		}
		for _, c := range joined {
			if c.Type != channel.DM {
				names[s.Key] = append(names[s.Key], "#"+c.Name)
			}
		}
	}
	return names, nil
}

// newGuestSees says what is left to somebody who becomes a guest.
func newGuestSees(channels []string) string {
	if len(channels) == 0 {
		return "As a guest, they will see no channel until they are added to one."
	}
	return "As a guest, they will still see the channels that they are in: " + strings.Join(channels, ", ") + "."
}
