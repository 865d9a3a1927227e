package payload

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/workflow/template"
)

const summaryLines, summaryWidth = 8, 200

// telling are the fields that say most in common senders' bodies (GitHub,
// GitLab, Alertmanager, Discord- and Teams-style), most telling first.
var telling = strings.Fields(`title summary message content action status
	repository.full_name project.path_with_namespace ref head_commit.message compare zen
	pull_request.title pull_request.html_url issue.title issue.html_url release.name release.html_url
	workflow_run.name workflow_run.conclusion workflow_run.html_url commonAnnotations.summary
	attachments.0.fallback blocks.0.text.text sender.login`)

// credential matches the names of fields that a channel should not be shown unasked.
var credential = regexp.MustCompile(`(?i)secret|token|passw|authorization|api.?key`)

// Summary returns the body's "text" field or, without one, a few readable
// lines about the body. It is never blank.
func (p *Payload) Summary() string {
	if p.summary == "" {
		p.summary = p.summarize()
	}
	return p.summary
}

func (p *Payload) summarize() string {
	object, isObject := p.root.(map[string]any)
	if message, _ := p.Field("text"); object["text"] != nil && strings.TrimSpace(message) != "" {
		return message
	}
	if !isObject && p.root != nil {
		return "Webhook received: " + oneLine(text(p.root))
	}

	var lines []string
	keys := slices.Sorted(maps.Keys(object))
	for i, path := range slices.Concat(telling, keys) {
		value, _ := descend(object, path)
		repeated := i >= len(telling) && slices.Contains(telling, path)
		if line := oneLine(scalar(value)); line != "" && !repeated && !credential.MatchString(path) {
			lines = append(lines, fmt.Sprintf("- %s: %s", oneLine(path), line))
		}
		if len(lines) == summaryLines {
			break
		}
	}

	switch {
	case len(lines) > 0:
		return "Webhook received:\n" + strings.Join(lines, "\n")
	case len(keys) > 0:
		return "Webhook received, with the fields " + oneLine(strings.Join(keys, ", "))
	}

	return "Webhook received, with no content."
}

// scalar renders a string, number or boolean, and nothing else.
func scalar(value any) string {
	switch value.(type) {
	case nil, map[string]any, []any:
		return ""
	}
	return text(value)
}

func oneLine(s string) string {
	short := template.Truncate(s, summaryWidth)
	if len(short) < len(s) {
		short += "…"
	}
	return strings.Join(strings.Fields(short), " ")
}
