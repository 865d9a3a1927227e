package workflow

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/workflow/template"
	"github.com/skep-relay/skep/relay/protocol"
)

// Approval is a question that a run put.
type Approval struct {
	Approver  string `json:"approver"` // "" for any member of the channel
	Message   string `json:"message"`
	ExpiresAt int64  `json:"expires_at"`
	State     string `json:"state"` // "" while it is open
}

const granted, denied, expired = "granted", "denied", "expired"

// maxQuestion bounds an approval's message and its answer's note, in characters.
const maxQuestion = 4000

var errNoApproval = protocol.Invalid("approval not found")

func (j job) requestApproval(step filled) error {
	approver, err := j.approver(step)
	if err != nil {
		return err
	}

	j.wait(step.Wait)
	j.run.Status = WaitingApproval
	j.run.open().Status = WaitingApproval
	j.run.Approval = &Approval{
		Approver: approver, Message: template.Truncate(step.text, maxQuestion), ExpiresAt: j.run.DueAt,
	}

	return j.ask()
}

// ask puts the run's question, with a new token.
func (j job) ask() error {
	token, approval := uuid.NewString(), j.run.Approval
	j.run.TokenHash = digest(token)

	// Buzz's apps show the content as it is, in the inbox of whoever is tagged.
	request := j.draft(protocol.KindApprovalRequested, fmt.Sprintf(
		"%s\n\nTo approve: `buzz workflows approve --token %s`\nTo deny, add `--approved false`.",
		approval.Message, token))
	request.Tags = append(request.Tags, protocol.Tag{"p", cmp.Or(approval.Approver, j.w.Owner)},
		protocol.Tag{"token", token})
	if approval.Approver != "" {
		request.Audience = protocol.Addressees
	}

	j.Emit(request)
	return j.save()
}

// approver returns the key that a step names, or "" for anyone. Only the definition
// itself can say anyone: a variable that is empty, or says "any", must not.
func (j job) approver(step filled) (string, error) {
	if written := strings.TrimSpace(string(step.Target)); written == "" || strings.EqualFold(written, "any") {
		return "", nil
	}

	key, err := j.person(j.w.Channel, "from", step.target)
	if err != nil {
		return "", err
	}

	_, err = channel.Access(j.Messages.Store, j.w.Channel, key)
	if protocol.AsRefusal(err) != nil {
		return "", failure("the approver cannot read the channel")
	}
	return key, err
}

// Answer carries out kinds 46030 and 46031.
func (r Rules) Answer() error {
	hash := strings.ToLower(cmp.Or(r.Event.Tag("d"), r.Event.Tag("e")))
	if token := r.Event.Tag("t"); hash == "" && token != "" { // as Buzz Desktop sends it
		hash = digest(token)
	}
	if hash == "" {
		return protocol.Invalid("missing approval reference (d or e tag)")
	}
	if !protocol.IsID(hash) {
		return protocol.Invalid("bad approval token hash hex")
	}

	run, err := r.Store.RunByToken(hash)
	if err != nil {
		return err
	}

	j, err := r.decide(run, r.Event.Kind == protocol.KindGrantApproval, r.Event.Content)
	if err != nil {
		return err
	}

	r.Event.Channel = j.w.Channel
	r.respond(map[string]string{"run_id": run.ID, "status": run.Approval.State})
	return nil
}

// Decide answers a run's approval for the operator, whoever was asked.
func (r Rules) Decide(runID string, approved bool, note string) error {
	run, err := r.Store.Run(runID)
	if err == nil {
		_, err = r.decide(run, approved, note)
	}
	return err
}

func (r Rules) decide(run *Run, approved bool, note string) (job, error) {
	j, err := r.checkDecision(run)
	if err != nil {
		return j, err
	}

	kind, state := protocol.KindApprovalDenied, denied
	if approved {
		kind, state = protocol.KindApprovalGranted, granted
	}

	if note != "" {
		if err := r.Store.NoteCopy(run.ID, r.Actor, ""); err != nil {
			return j, err
		}
	}

	run.Approval.State = state
	note = template.Truncate(note, maxQuestion)
	j.report(kind, map[string]any{"step_id": run.open().ID, "status": state, "approver": r.Actor, "note": note})
	r.Audit("approval_"+state, run.ID, j.w.auditFields())
	verdict := state + " by " + protocol.Npub(r.Actor)
	if r.Operator {
		verdict = state + " by the operator"
	}
	if !approved {
		return j, j.finish(Cancelled, verdict)
	}
	return j, j.complete(Output{"approved": true, "approver": r.Actor, "note": note}, verdict)
}

func (r Rules) checkDecision(run *Run) (job, error) {
	switch {
	case run == nil || run.Workflow == "" || run.Approval == nil:
		return job{}, errNoApproval
	case run.Approval.State == granted || run.Approval.State == denied:
		return job{}, protocol.Invalid("approval already %s", run.Approval.State)
	case run.Finished || r.Now.Unix() >= run.Approval.ExpiresAt:
		return job{}, protocol.Invalid("approval token has expired")
	}

	j, err := r.resume(run)
	if err != nil {
		return j, err
	}
	if r.Operator {
		return j, nil
	}
	return j, r.checkApprover(run.Approval.Approver, j.w.Channel)
}

// checkApprover refuses all but the named approver or, if none is named, the channel's members.
func (r Rules) checkApprover(named, channelID string) error {
	if named != "" && named == r.Actor {
		_, err := channel.Access(r.Messages.Store, channelID, r.Actor)
		return err
	}

	if named == "" {
		role, err := r.Messages.Store.Role(channelID, r.Actor)
		if err != nil {
			return err
		}
		if role != channel.None {
			return nil
		}
	}

	return forbidden("not the designated approver for this request")
}
