package payload

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/slacktext"
	"github.com/skep-relay/skep/relay/feature/workflow/template"
)

const summaryLines, summaryWidth = 8, 200

// telling are the fields that say most in the bodies of senders that have no template, most telling first.
var telling = strings.Fields(`title summary message content action status
	repository.full_name project.path_with_namespace ref head_commit.message compare zen
	pull_request.title pull_request.html_url issue.title issue.html_url release.name release.html_url
	workflow_run.name workflow_run.conclusion workflow_run.html_url sender.login`)

// credential matches the names of fields that a channel should not be shown unasked.
var credential = regexp.MustCompile(`(?i)secret|token|passw|authorization|api.?key`)

// slack reads what was made for Slack or for Mattermost: nothing in a call tells the two apart.
var slack = slacktext.Converter{AllowMarkdown: true, Everyone: func(string) string { return "@channel" }}

// Summary returns the body as a message in Markdown. It is never blank.
func (p *Payload) Summary() string {
	if p.summary == "" {
		p.summary = p.summarize()
	}
	return p.summary
}

// Username returns the name that a message for Slack, Mattermost or Discord gives its sender, or "".
// In any other body that field is data.
func (p *Payload) Username() string {
	object, _ := p.root.(map[string]any)
	if object["text"] == nil && object["blocks"] == nil && object["attachments"] == nil && !p.ForDiscord() {
		return ""
	}

	name, _ := object["username"].(string)
	return name
}

func (p *Payload) summarize() string {
	parts := []string{p.message()}
	for _, f := range p.files {
		parts = append(parts, f.markdown())
	}

	if summary := paragraphs(parts...); summary != "" {
		return summary
	}
	return p.listFields()
}

// message returns "" for a body of no known shape.
func (p *Payload) message() string {
	body := gjson.Parse(p.source)
	if !body.IsObject() {
		return ""
	}

	if message := slack.Message(p.source); message != "" {
		return message
	}
	if p.ForDiscord() || body.Get("embeds").IsArray() {
		return discordMessage(body)
	}
	return p.describeEvent(body)
}

func (p *Payload) listFields() string {
	object, isObject := p.root.(map[string]any)
	if !isObject && p.root != nil {
		return "Webhook received: " + oneLine(text(p.root))
	}

	var listed []string
	keys := slices.Sorted(maps.Keys(object))
	for i, path := range slices.Concat(telling, keys) {
		value, _ := descend(object, path)
		repeated := i >= len(telling) && slices.Contains(telling, path)
		if line := oneLine(scalar(value)); line != "" && !repeated && !credential.MatchString(path) {
			listed = append(listed, fmt.Sprintf("- %s: %s", oneLine(path), line))
		}
		if len(listed) == summaryLines {
			break
		}
	}

	switch {
	case len(listed) > 0:
		return "Webhook received:\n" + strings.Join(listed, "\n")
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

func oneLine(s string) string { return shorten(s, summaryWidth) }

// shorten makes one line of about so many characters at most.
func shorten(s string, width int) string {
	short := template.Truncate(s, width)
	if len(short) < len(s) {
		short += "…"
	}
	return strings.Join(strings.Fields(short), " ")
}

func lines(parts ...string) string      { return slacktext.Join("\n", parts...) }
func paragraphs(parts ...string) string { return slacktext.Join("\n\n", parts...) }

func bold(markdown string) string {
	if markdown == "" || strings.Contains(markdown, "**") {
		return markdown
	}
	return "**" + markdown + "**"
}
