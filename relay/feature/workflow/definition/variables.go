package definition

import (
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/workflow/condition"
	"github.com/skep-relay/skep/relay/feature/workflow/template"
)

// SummaryVariable is a delivery's text or, if it has none, a summary of it.
const SummaryVariable = "payload.summary"

// IsReplyVariable tells a condition whether a reply triggered the run. It is no string, unlike the trigger's fields.
const IsReplyVariable = "trigger_is_reply"

// eventFields are the only trigger fields that a filter can see.
var eventFields = []string{"text", "author", "channel_id", "timestamp", "emoji", "message_id"}

// sampleOutputs gives the fields of each action's output, and their types.
var sampleOutputs = map[Action]map[string]any{
	SendMessage:     {"event_id": "", "sent": true},
	SendDM:          {"event_id": "", "sent": true, "channel_id": ""},
	SetChannelTopic: {"topic": ""},
	AddReaction:     {"added": true},
	CallWebhook:     {"status": 0, "body": ""},
	RequestApproval: {"approved": true, "approver": "", "note": ""},
	Delay:           {"slept_secs": 0},
}

// OutputVariable is the name by which conditions read a field of a step's output.
func OutputVariable(step, field string) string { return "steps_" + step + "_output_" + field }

// declare lets later steps refer to s.
func (r *reader) declare(s Step) {
	r.steps[s.ID] = true
	for field, sample := range sampleOutputs[s.Action] {
		r.outputs[OutputVariable(s.ID, field)] = sample
	}
}

func (r *reader) condition(m mapping, key string) *condition.Condition {
	source, ok := r.optional(m, key)
	if !ok {
		return nil
	}
	if r.startsWithTag(m.at(key)) {
		r.ignore(m.at(key), "YAML drops the ! that starts `%s`; put quotes around the whole condition", key)
	}

	c, err := condition.Compile(source)
	if err != nil {
		r.invalid(m.at(key), "invalid `%s`: %v", key, err)
		return nil
	}

	samples := func(name string) (any, bool) {
		if name == IsReplyVariable && r.on.hasMessage() {
			return false, true
		}
		if field, ok := strings.CutPrefix(name, "trigger_"); ok {
			// Any workflow can be triggered by hand with any fields, but that skips the filter.
			return "", key != "filter" || slices.Contains(eventFields, field)
		}
		sample, ok := r.outputs[name]
		return sample, ok
	}

	for _, name := range c.Variables() {
		if _, ok := samples(name); !ok {
			r.invalid(m.at(key),
				"invalid `%s`: unknown variable %s; variables look like trigger_text or, for an earlier step, %s",
				key, name, OutputVariable("ID", "FIELD"))
			return nil
		}
	}

	if err := c.CheckTypes(samples); err != nil {
		r.invalid(m.at(key), "invalid `%s`: %v", key, err)
	}
	return c
}

func (r *reader) requiredTemplate(m mapping, key string) template.Template {
	r.has(m, key)
	return r.template(m, key)
}

// template checks the placeholders that are ours. Others, such as a snippet
// of another template language in a message, are plain text.
func (r *reader) template(m mapping, key string) template.Template {
	source, _ := r.optional(m, key)
	t := template.Template(source)
	for _, p := range t.Placeholders() {
		if rest, ok := strings.CutPrefix(p.Path, "steps."); ok {
			if step, _, isOutput := strings.Cut(rest, ".output."); isOutput && !r.steps[step] {
				r.invalid(m.at(key), "template error: no earlier step has the id '%s'", step)
			}
		} else if !strings.HasPrefix(p.Path, "trigger.") && p.Path != SummaryVariable {
			continue
		}
		if _, err := p.Apply(""); err != nil {
			r.invalid(m.at(key), "%v", err)
		}
	}

	return t
}
