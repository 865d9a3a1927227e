package control

import (
	"fmt"
	"maps"
	"slices"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/protocol"
)

// consequenceRoutes say what a call would bring about. Most make the change, compare the
// community with what it was, and undo it, so they cannot disagree with the rules.
var consequenceRoutes = []Route{
	rehearses(api.AddMember, addMember),
	rehearses(api.SetRole, setRole),
	rehearses(api.SetScopes, setScopes),
	rehearses(api.SetPaused, setPaused),
	rehearses(api.RemoveMember, removeMember),
	rehearses(api.RemoveAgent, removeAgent),
	rehearses(api.RekeyAgent, tryRekey),
	rehearses(api.PauseAgents, pauseAgents),
	rehearses(api.Disallow, disallow),
	rehearses(api.AddBan, bans.impose),
	rehearses(api.AddTimeout, timeouts.impose),
	rehearses(api.CreateRejoinLink, useRejoinLink),
	rehearses(api.AdmitRejoin, admitRejoin),
	rehearses(api.SetArchived, setArchived),
	uses(api.AddToChannel.Rehearsal(), pipelineOf, foreseeChannelRole),
	rehearses(api.RemoveFromChannel, removeFromChannel),
	rehearses(api.EditWorkflow, editWorkflow),
	uses(api.EraseMember.Rehearsal(), pipelineOf, foreseeErasure),
	uses(api.DeleteMessage.Rehearsal(), pipelineOf, foreseeDeletion),
	uses(api.SetRetention.Rehearsal(), pipelineOf, foreseeRetention),
	answers(api.AddHost.Rehearsal(), foreseeAddHost),
	uses(api.RemoveHost.Rehearsal(), sessionsOf, foreseeRemoveHost),
	always(api.ChooseReach.Rehearsal(), request.foreseeReach),
	always(api.ChangeSettings.Rehearsal(), request.foreseeSettings),
	always(api.RestoreSnapshot.Rehearsal(), request.foreseeSnapshot),
}

// rehearses binds an endpoint's rehearsal to the handler that makes its change.
func rehearses[In, Out any](e api.Endpoint[In, Out], handle func(*call, *ingest.Tx, In) (Out, error)) Route {
	return uses(e.Rehearsal(), pipelineOf, func(c *call, pipeline *ingest.Pipeline, in In) ([]string, error) {
		return rehearse(c, pipeline, func(tx *ingest.Tx) error {
			_, err := handle(c, tx, in)
			return err
		})
	})
}

func rehearse(c *call, pipeline *ingest.Pipeline, change func(*ingest.Tx) error) ([]string, error) {
	var before, after survey

	surveyAndChange := func(tx *ingest.Tx) error {
		if err := before.take(tx); err != nil {
			return err
		}
		return change(tx)
	}
	if err := pipeline.Rehearse(c.ctx, c.community.ID, surveyAndChange, after.take); err != nil {
		return nil, err
	}

	return after.since(before), nil
}

// useRejoinLink goes on to what happens when the link is opened.
func useRejoinLink(c *call, tx *ingest.Tx, in api.ByKey) (invite.TicketLink, error) {
	link, err := createRejoinLink(c, tx, in)
	if err != nil {
		return link, err
	}

	return link, tx.Roster().Depart(member.Departure{From: in.Key, To: protocol.NewSigner().Public()})
}

func foreseeAddHost(c *call, in api.NewHost) ([]string, error) {
	address, err := freeAddress(c.directory, in.URL, c.community.ID)
	if err != nil {
		return nil, err
	}
	if in.Preferred {
		return []string{}, nil
	}

	return append([]string{}, doctor.AddressConsequences(c.directory, c.community.ID, address)...), nil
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
			said = append(said, doctor.InviteName(was)+" will be revoked.")
		}
	}

	for key, now := range s.standings {
		was := before.standings[key]
		if was.Role == member.None && now.Role != member.None && !s.isSuccessor(key) {
			said = append(said, doctor.AdmissionConsequences(was, s.policy, s.allowlist)...)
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

	name := fmt.Sprintf("workflow %q", was.Name)
	if was.On == definition.Webhook {
		name = fmt.Sprintf("webhook %q", was.Name)
	}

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
