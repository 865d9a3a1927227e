package workflow

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/protocol"
)

// Publisher signs a draft and takes it through its kind's rules, within the write in
// progress. It returns the event and the text of its OK.
type Publisher interface {
	AsRelay(protocol.Draft) (*protocol.Event, string, error)
	AsHost(protocol.Draft) (*protocol.Event, string, error)
}

// Rules changes workflows and runs on behalf of an act's actor.
type Rules struct {
	*act.Act
	Store      Store
	Messages   message.Rules
	Membership member.Membership
	Publisher  Publisher
	Runtime    *Runtime
}

// Saved is the answer to a save. Secret is set only when it is new.
type Saved struct {
	ID     string `json:"workflow_id"`
	Secret string `json:"webhook_secret,omitempty"`
}

const responsePrefix = "response:"

func (r Rules) respond(value any) { r.Reply = responsePrefix + protocol.JSON(value) }

func (r Rules) authority() Authority {
	return Authority{Membership: r.Membership, Channels: r.Messages.Store}
}

// forbidden is a refusal that Buzz, despite the word, answers with 400.
func forbidden(text string) *protocol.Refusal {
	return protocol.Refuse(http.StatusBadRequest, "forbidden: %s", text)
}

// Save carries out kind 30620.
func (r Rules) Save() error {
	w, d, err := r.checkSave()
	if err != nil {
		return err
	}

	if err := r.checkRevision(w); err != nil {
		return err
	}

	if err := r.supersede(w); err != nil {
		return err
	}

	r.retime(w, d)
	w.Owner = r.Actor
	w.Event = r.Event.ID
	w.Source = r.Event.Content
	w.Name = cmp.Or(r.Event.Tag("name"), d.Name)
	w.On = d.Trigger.On
	w.CallsOut = d.CallsOut()
	w.Enabled = d.Enabled
	saved := Saved{ID: w.ID}
	if w.On != definition.Webhook {
		w.SecretHash, w.SealedSecret, w.SecretInURLAt = "", "", 0
	} else if w.SecretHash == "" {
		saved.Secret = r.newSecret(w)
	}

	w.Hash = w.hash()
	r.plan(w, d)
	r.Event.Channel = w.Channel
	r.respond(saved)
	r.Audit("workflow_saved", w.ID, w.auditFields())
	return r.Store.Put(w)
}

// checkSave refuses in Buzz's order, and returns the workflow as it was, or a new one.
func (r Rules) checkSave() (*Workflow, *definition.Definition, error) {
	channelID, err := r.uuidTag("h", "channel_id")
	if err != nil {
		return nil, nil, err
	}

	id, err := r.uuidTag("d", "workflow_id")
	if err != nil {
		return nil, nil, err
	}

	role, err := r.Messages.Store.Role(channelID, r.Actor)
	if role == channel.None {
		return nil, nil, cmp.Or[error](err, forbidden("not a member of this channel"))
	}

	d, err := r.Runtime.Parse(r.Event.Content)
	switch {
	case err != nil:
		return nil, nil, protocol.Invalid("workflow YAML parse error: %v", err)
	case d.CallsOut() && !role.Elevated():
		return nil, nil, forbidden("workflows with call_webhook actions require the owner or admin role")
	case r.Event.Expiry() != 0: // it would go on running where nobody can see it
		return nil, nil, protocol.Invalid("a workflow cannot have an expiration tag")
	}

	w, err := r.claim(id, channelID, role)
	if err != nil {
		return nil, nil, err
	}

	// What is stored may be saved again as it is, as when it changes hands.
	if len(d.Ignored) > 0 && r.Event.Content != w.Source {
		return nil, nil, protocol.Invalid("workflow YAML parse error: %v", d.Ignored)
	}
	return w, d, nil
}

// checkRevision keeps an editor from saving over a change that it has not seen.
func (r Rules) checkRevision(w *Workflow) error {
	expected, found := r.Event.Lookup("expected-revision")
	switch {
	case !found:
		return nil
	case !protocol.IsID(expected):
		return protocol.Invalid("bad expected workflow revision")
	case w.Event == "":
		return conflict("workflow revision does not exist")
	case w.Event != expected:
		return conflict("workflow changed since it was loaded")
	}

	old, err := r.Messages.Events.Get(w.Event)
	if err != nil {
		return err
	}
	if old != nil && old.Time() > r.Event.Time() { // Otherwise the save would pass for a repeat.
		return conflict("workflow update was superseded; refresh and try again")
	}
	return nil
}

func conflict(text string) *protocol.Refusal {
	return protocol.Refuse(http.StatusBadRequest, "conflict: %s", text)
}

func (r Rules) uuidTag(name, meaning string) (string, error) {
	value, found := r.Event.Lookup(name)
	if !found {
		return "", protocol.Invalid("missing %s tag (%s)", name, meaning)
	}

	id, err := uuid.Parse(value)
	if err != nil {
		return "", protocol.Invalid("bad %s format", meaning)
	}
	return id.String(), nil
}

// claim returns the workflow that the actor may save under an id.
func (r Rules) claim(id, channelID string, role channel.Role) (*Workflow, error) {
	w, err := r.Store.Get(id)
	if err != nil {
		return nil, err
	}
	if w != nil && (w.Channel != channelID || w.Owner != r.Actor && !r.Operator) {
		return nil, forbidden("workflow belongs to a different owner or channel")
	}

	if c, err := channel.Live(r.Messages.Store, channelID); c == nil {
		return nil, cmp.Or[error](err, protocol.Invalid("workflow channel not found"))
	}
	if w != nil {
		return w, nil
	}
	return &Workflow{ID: id, Channel: channelID}, r.checkRoom(channelID, role)
}

// supersede deletes the last definition where storing the new one would not replace it:
// if it has another author or spelling of the id, or is from the same second. Of two
// saves in one second the later wins, not the lower id.
func (r Rules) supersede(w *Workflow) error {
	old, err := r.Messages.Events.Get(w.Event)
	if old == nil || old.PubKey == r.Actor && old.Tag("d") == r.Event.Tag("d") && old.Time() != r.Event.Time() {
		return err
	}
	return r.Messages.Events.Delete(old)
}

// DeleteByName lets a kind 5 whose author has been checked address a workflow by its
// name, or by another spelling of its id.
func (r Rules) DeleteByName() error {
	address, ours := strings.CutPrefix(r.Event.Tag("a"), strconv.Itoa(protocol.KindWorkflow)+":")
	if !ours || len(r.Erased) > 0 {
		return nil
	}
	if len(message.TargetTags(r.Event.Event)) > 1 { // Only of a sole target is it sure that the actor may delete it.
		return nil
	}

	owner, name, _ := strings.Cut(address, ":")
	owned, err := r.Store.OwnedBy(owner)
	for _, w := range owned {
		if w.Name != name && w.ID != protocol.ChannelID(name) {
			continue
		}

		entry, err := r.Messages.Events.Get(w.Event)
		if entry == nil || entry.Time() > r.Event.Time() {
			return err
		}

		r.Event.Channel = w.Channel // the name is for the channel's readers
		return r.Messages.Erase(entry)
	}

	return err
}

// Forget deletes the workflow that an erased event defined, if it defined one.
func (r Rules) Forget(erased *history.Entry) error {
	if erased.Kind != protocol.KindWorkflow {
		return nil
	}

	w, err := r.Store.Get(protocol.ChannelID(erased.Tag("d")))
	if w == nil || w.Event != erased.ID {
		return err
	}
	return r.drop(w)
}

func (r Rules) drop(w *Workflow) error {
	r.Audit("workflow_deleted", w.ID, w.auditFields())
	r.AfterCommit(r.Runtime.Wake)
	return r.Store.Delete(w.ID, r.Now.Unix())
}

func (w *Workflow) auditFields() audit.Fields {
	return audit.Fields{Name: fmt.Sprintf("%.200s", w.Name), Channel: w.Channel}
}
