package workflow

import (
	"fmt"
	"strings"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/feature/workflow/payload"
)

// Trigger is what started a run, as its templates and conditions see it.
type Trigger struct {
	Text      string `json:"text,omitempty"`
	Author    string `json:"author,omitempty"`
	Channel   string `json:"channel_id"`
	Timestamp string `json:"timestamp,omitempty"`
	Emoji     string `json:"emoji,omitempty"`
	MessageID string `json:"message_id,omitempty"`
	IsReply   bool   `json:"is_reply,omitempty"`
	Body      string `json:"body,omitempty"` // the JSON of a delivery or of a manual trigger's inputs
	// Summary is that of a delivery, made from more than its JSON and before the write began.
	Summary string `json:"summary,omitempty"`
	// Username is what a delivery calls its sender.
	Username string `json:"username,omitempty"`
}

// scope resolves a step's variables.
type scope struct {
	trigger Trigger
	outputs map[string]Output
	body    *payload.Payload // nil for a filter
}

func (w *Work) scope() (*scope, error) {
	body, err := payload.Decode([]byte(w.Trigger.Body))
	return &scope{trigger: w.Trigger, outputs: w.Outputs, body: body}, err
}

// field returns a field of the trigger. Of the relay's own six, a body can set only text.
func (s *scope) field(name string) (string, bool) {
	t := s.trigger
	own, reserved := map[string]string{
		"text": t.Text, "author": t.Author, "channel_id": t.Channel,
		"timestamp": t.Timestamp, "emoji": t.Emoji, "message_id": t.MessageID,
	}[name]
	if s.body != nil && (!reserved || name == "text") {
		if sent, ok := s.body.Field(name); ok {
			return sent, true
		}
	}

	return own, reserved
}

// value implements template.Values.
func (s *scope) value(path string) (string, bool) {
	if path == definition.SummaryVariable {
		if s.trigger.Summary != "" {
			return s.trigger.Summary, true
		}
		return s.body.Summary(), true
	}

	if name, ok := strings.CutPrefix(path, "trigger."); ok {
		return s.field(name)
	}

	rest, isStep := strings.CutPrefix(path, "steps.")
	step, field, _ := strings.Cut(rest, ".output.")
	output, found := s.outputs[step][field]
	return fmt.Sprint(typed(output)), isStep && found
}

// variable implements condition.Variables.
func (s *scope) variable(name string) (any, bool) {
	if field, ok := strings.CutPrefix(name, "trigger_"); ok {
		if strings.HasPrefix(field, "trigger_") || strings.HasPrefix(field, "steps_") {
			return nil, false
		}

		value, found := s.field(field)
		if !found && name == definition.IsReplyVariable {
			return s.trigger.IsReply, true
		}
		return value, found
	}

	for step, output := range s.outputs {
		if field, ok := strings.CutPrefix(name, definition.OutputVariable(step, "")); ok && output[field] != nil {
			return typed(output[field]), true
		}
	}

	return nil, false
}

// typed undoes what storing as JSON does to outputs, whose numbers are all integers.
func typed(value any) any {
	if number, ok := value.(float64); ok {
		return int(number)
	}
	return value
}
