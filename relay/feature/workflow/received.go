package workflow

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/feature/workflow/template"
	"github.com/skep-relay/skep/relay/protocol"
)

// This file keeps a webhook's last calls, and tries templates on them.

const (
	// KeepReceived is how many calls of a webhook are kept. One goes with its run at the latest.
	KeepReceived = 10
	// maxKeptBody is the size of the largest body that is kept, in bytes.
	maxKeptBody = 128 << 10
	// maxPreview bounds what is kept of a summary and shown of a message, in characters.
	maxPreview = 8000
)

// Received is a call that proved a webhook's secret.
type Received struct {
	At     int64  `json:"at"`
	Sender string `json:"sender"` // its User-Agent
	Run    string `json:"run"`    // "" if it started none
	Error  string `json:"error"`  // what it was refused with, or ""
	Size   int    `json:"size"`   // of its body
	// Body is JSON, without the values of fields named like credentials. It is "" if it was too large, or unreadable.
	Body    string `json:"body"`
	Summary string `json:"summary"`
}

// Preview returns what a webhook would post for the call, if text were its template.
func (c Received) Preview(w *Workflow, text string) (string, error) {
	work := Work{Trigger: Trigger{Channel: w.Channel, Body: c.Body, Summary: c.Summary}}
	s, err := work.scope()
	if err != nil {
		return "", err
	}

	message, err := template.Template(orSummary(text)).Text(s.value)
	if err != nil {
		return "", err
	}
	return template.Truncate(message, maxPreview), checkText(message)
}

func orSummary(text string) string {
	if strings.TrimSpace(text) == "" {
		return "{{" + definition.SummaryVariable + "}}"
	}
	return text
}

// MessageTemplate returns the template of the first message that a definition sends, or "".
func MessageTemplate(d *definition.Definition) string {
	i := slices.IndexFunc(d.Steps, func(s definition.Step) bool { return s.Action == definition.SendMessage })
	if i < 0 {
		return ""
	}
	return string(d.Steps[i].Text)
}

// WithMessageTemplate returns a definition's YAML with text in the place of its MessageTemplate,
// or "" if it has none.
func WithMessageTemplate(source, text string) (string, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source), &document); err != nil {
		return "", protocol.Refuse(http.StatusBadRequest, "%v", err)
	}

	for _, root := range document.Content {
		for _, step := range valueOf(root, "steps").Content {
			old := valueOf(step, "text")
			if valueOf(step, "action").Value != string(definition.SendMessage) || old.Kind != yaml.ScalarNode {
				continue
			}

			old.SetString(orSummary(text))
			return encodeYAML(&document)
		}
	}
	return "", nil
}

// valueOf returns an empty node for a key that a mapping lacks.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if len(pair) == 2 && pair[0].Value == key {
			return pair[1]
		}
	}
	return &yaml.Node{}
}

func encodeYAML(value any) (string, error) {
	var source strings.Builder
	encoder := yaml.NewEncoder(&source)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(value), encoder.Close())
	return source.String(), err
}
