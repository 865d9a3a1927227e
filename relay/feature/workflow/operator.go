package workflow

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/protocol"
)

// This file is what the operator does. Each method needs an act of the operator's.

// ErrNotFound tells the operator that no workflow has an id or a name.
var ErrNotFound = protocol.Refuse(http.StatusNotFound, "no webhook or workflow has that id or name")

// Find returns a workflow by its id as people paste it, or by a name that no other has.
func Find(store Store, nameOrID string) (*Workflow, error) {
	nameOrID = strings.TrimSpace(nameOrID)
	if id := protocol.ChannelID(nameOrID); id != "" { // Members name workflows, so an id is never taken for a name.
		w, err := store.Get(id)
		if w == nil {
			return nil, cmp.Or[error](err, ErrNotFound)
		}
		return w, nil
	}

	all, err := store.All()
	if err != nil {
		return nil, err
	}

	named := slices.DeleteFunc(all, func(w Workflow) bool { return !strings.EqualFold(w.Name, nameOrID) })
	switch len(named) {
	case 0:
		return nil, ErrNotFound
	case 1:
		return &named[0], nil
	}

	return nil, protocol.Refuse(http.StatusConflict,
		`%d workflows are named %q; give the id of one, from "skep webhook list"`, len(named), nameOrID)
}

// HookSource returns the YAML of a webhook that posts text. With none, it posts what
// the caller says.
func HookSource(name, text string) (string, error) {
	type step struct{ ID, Action, Text string }
	type hook struct {
		Name    string
		Trigger map[string]definition.On
		Steps   []step
	}

	return encodeYAML(hook{
		Name: strings.TrimSpace(name), Trigger: map[string]definition.On{"on": definition.Webhook},
		Steps: []step{{"post", string(definition.SendMessage), orSummary(text)}},
	})
}

// Create saves a new workflow under the host key.
func (r Rules) Create(channelID, source string) (Saved, error) {
	if c, err := channel.Live(r.Messages.Store, channelID); err != nil {
		return Saved{}, err
	} else if c != nil && c.Archived {
		return Saved{}, channel.ErrArchived
	}
	return r.Edit(&Workflow{ID: uuid.NewString(), Channel: channelID}, source)
}

// Edit saves a workflow under the host key, whoever owned it; a webhook keeps its URL
// and secret. The host key joins the channel for all to see, as an admin if the
// workflow calls a URL.
func (r Rules) Edit(w *Workflow, source string) (saved Saved, err error) {
	d, err := r.Runtime.Parse(source)
	if err != nil {
		return saved, protocol.Refuse(http.StatusBadRequest, "%v", err)
	}

	if err := r.addHostKey(w.Channel, d.CallsOut()); err != nil {
		return saved, err
	}

	_, reply, err := r.Publisher.AsHost(protocol.Draft{
		Kind: protocol.KindWorkflow, Content: source, Tags: protocol.Tags{{"d", w.ID}, {"h", w.Channel}},
	})
	if err != nil {
		return saved, err
	}

	err = json.Unmarshal([]byte(strings.TrimPrefix(reply, responsePrefix)), &saved)
	return saved, err
}

func (r Rules) addHostKey(channelID string, elevated bool) error {
	c, err := channel.Live(r.Messages.Store, channelID)
	if c == nil || c.Type == channel.DM {
		return cmp.Or[error](err, channel.ErrNotFound)
	}

	switch role, err := r.Messages.Store.Role(c.ID, r.HostKey); {
	case err != nil:
		return err
	case elevated && !role.Elevated():
		return r.Messages.PutMember(c, r.HostKey, channel.Admin)
	case role == channel.None:
		return r.Messages.PutMember(c, r.HostKey, channel.Plain)
	}

	return nil
}

// HandOver gives the host key all of a key's workflows, but for those in DMs and
// deleted channels, which it cannot join.
func (r Rules) HandOver(key string) error {
	owned, err := r.Store.OwnedBy(key)
	for _, w := range owned {
		c, err := channel.Live(r.Messages.Store, w.Channel)
		if c != nil && c.Type != channel.DM {
			_, err = r.Edit(&w, w.Source)
		}
		if err != nil {
			return err
		}
	}

	return err
}

// Rotate replaces a webhook's secret.
func (r Rules) Rotate(w *Workflow) (Saved, error) {
	if w.On != definition.Webhook {
		return Saved{}, protocol.Refuse(http.StatusBadRequest, "that workflow is not a webhook, so it has no secret")
	}
	r.Audit("webhook_rotated", w.ID, w.auditFields())
	return Saved{ID: w.ID, Secret: r.newSecret(w)}, r.Store.Put(w)
}

// Suspend stops a workflow, whatever its definition says, or lets it run again.
func (r Rules) Suspend(w *Workflow, suspended bool) error {
	w.Suspended = suspended
	if d, err := r.Runtime.Parse(w.Source); err == nil {
		r.plan(w, d)
	}
	r.Audit(map[bool]string{true: "workflow_disabled", false: "workflow_enabled"}[suspended], w.ID, w.auditFields())
	return r.Store.Put(w)
}

// Test starts a run, for a webhook with a body that says it is a test. It returns the run's id.
func (r Rules) Test(w *Workflow) (string, error) {
	if state, reason, err := r.authority().State(w); state != Active {
		return "", cmp.Or[error](err, protocol.Refuse(http.StatusConflict, "it does not run: %s", reason))
	}

	t := Trigger{Author: r.Actor}
	if w.On == definition.Webhook {
		t.Body = protocol.JSON(map[string]string{"text": "This is a test of the webhook “" + w.Name + "”."})
	}

	j := r.newJob(w, Manual, t)
	r.Audit("workflow_tested", w.ID, w.auditFields())
	err := j.queue()
	return j.run.ID, err
}

// Delete removes a workflow, its definition and its runs.
func (r Rules) Delete(w *Workflow) error {
	entry, err := r.Messages.Events.Get(w.Event)
	if entry != nil {
		err = r.Messages.Events.Delete(entry)
	}
	return cmp.Or(err, r.drop(w))
}
