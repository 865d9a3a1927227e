package definition_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/feature/workflow/template"
)

const everyAction = `name: Release
trigger:
  on: message_posted
  filter: 'str_contains(trigger_text, "ship")'
steps:
  - {id: ask, action: request_approval, from: any, message: &question "Ship {{trigger.text}}?"}
  - {id: wait, name: Pause, timeout_secs: 5, action: delay, duration: 90}
  - id: call
    if: steps_ask_output_approved
    action: call_webhook
    url: https://example.com/{{trigger.author}}
    timeout_secs: 3
    headers: {X-Note: *question}
  - {id: say, action: send_message, text: "{{steps.call.output.status}} {{ jinja | upper }}", channel: null}
  - {id: dm, action: send_dm, to: "{{trigger.author}}", text: done}
  - {id: topic, action: set_channel_topic, topic: shipped}
  - {id: react, action: add_reaction, emoji: "+"}
`

func TestParse(t *testing.T) {
	for _, source := range []string{everyAction, "\ufeff" + strings.ReplaceAll(everyAction, "\n", "\r\n")} {
		d, err := definition.Parse(source)
		require.NoError(t, err)
		require.Equal(t, "Release", d.Name)
		require.True(t, d.Enabled)
		require.True(t, d.CallsOut())
		require.NotNil(t, d.Trigger.Filter)
		require.Len(t, d.Steps, 7)
		require.Equal(t, 24*time.Hour, d.Steps[0].Wait)
		require.Equal(t, 90*time.Second, d.Steps[1].Wait)
		call := d.Steps[2]
		require.Equal(t, "POST", call.Method)
		require.Equal(t, 3*time.Second, call.Timeout)
		require.Equal(t, map[string]template.Template{"X-Note": "Ship {{trigger.text}}?"}, call.Headers)
	}
}

func TestRefusalTexts(t *testing.T) {
	const hook, say = "{on: webhook}", "{id: a, action: send_message, text: hi}"
	for _, c := range []struct{ trigger, steps, want string }{
		{hook, "", "invalid definition: at least one step is required"},
		{hook, say + "," + say, "invalid definition: duplicate step id: a"},
		{hook, "{id: ' ', action: delay, duration: 1}", "invalid definition: step id must not be empty"},
		{
			hook, "{id: a-b, action: delay, duration: 1}",
			"step id 'a-b' is invalid: must contain only alphanumeric characters and underscores",
		},
		{hook, "{id: a, action: send_message}", "invalid YAML: missing field `text` at line 3 column 9"},
		{hook, "{id: a, action: shout}", "invalid YAML: unknown action `shout`"},
		{hook, "{id: a, action: send_message, text: {{trigger.text}}}", "put quotes around"},
		{hook, "{id: a, id: b, action: delay, duration: 1}", "duplicate field `id`"},
		{hook, "{id: a, action: delay, duration: 1d}", "invalid duration '1d'"},
		{hook, "{id: a, action: delay, duration: 721h}", "at most 720h"},
		{hook, "{id: a, action: call_webhook, url: 'file:///x'}", "http:// or https://"},
		{hook, "{id: a, action: call_webhook, url: 'http://example.com', method: 'A B'}", "not an HTTP method"},
		{hook, "{id: a, action: send_message, text: '{{trigger.a | upper}}'}", "unknown filter: upper"},
		{hook, "{id: a, action: send_message, text: '{{steps.a.output.sent}}'}", "no earlier step"},
		{hook, "{id: a, if: trigger_n > 5, action: delay, duration: 1}", "does not take (string, int)"},
		{hook, strings.Repeat(say+",", 101), "at most 100 steps"},
		{`{on: message_posted, filter: 'contains(text, "a")'}`, say, "unknown variable text"},
		{`{on: message_posted, filter: trigger_n == ""}`, say, "unknown variable trigger_n"},
		{"webhook", say, "`trigger` must be a mapping"},
		{"{on: push}", say, "unknown trigger `push`"},
		{"{on: schedule}", say, "invalid definition: schedule trigger requires either 'cron' or 'interval'"},
		{
			"{on: schedule, cron: '@daily', interval: 1h}", say,
			"cannot specify both 'cron' and 'interval'; use one or the other",
		},
		{"{on: schedule, cron: soon}", say, "invalid definition: invalid cron expression 'soon': "},
		{"{on: schedule, cron: '@daily', timezone: PST}", say, "invalid timezone 'PST'"},
		{"{on: schedule, interval: 1h, timezone: UTC}", say, "`timezone` goes with `cron`"},
		{"{on: schedule, interval: 1d}", say, "invalid interval '1d': expected a duration like '30m', '1h', or '60s'"},
		{"{on: schedule, interval: 59s}", say, "interval must be at least 60s (cron loop ticks every 60 seconds)"},
	} {
		_, err := definition.Parse(fmt.Sprintf("name: n\ntrigger: %s\nsteps: [%s]", c.trigger, c.steps))
		require.ErrorContains(t, err, c.want)
	}
}

func TestProblemsPointAtTheirPlace(t *testing.T) {
	for source, want := range map[string]string{
		"name: ''\ntrigger:\n  on: webhook\nsteps:\n  - id: a\n    action: delay\n    duration: soon\n": "1:7 7:15",
		"name: a\ntrigger:\n\ton: webhook\n": "3:1",
		"":                                   "1:1",
	} {
		_, err := definition.Parse(source)
		var problems definition.Problems
		require.ErrorAs(t, err, &problems)
		var places []string
		for _, p := range problems {
			places = append(places, fmt.Sprintf("%d:%d", p.Line, p.Column))
		}
		require.Equal(t, want, strings.Join(places, " "))
	}
}

func TestTheCauseIsNamed(t *testing.T) {
	const sound = "name: n\ntrigger:\n  on: message_posted\n  filter: trigger_text == \"\"\n" +
		"steps:\n  - id: a\n    if: true\n    action: send_message\n    text: " +
		"|\n      ```\n      \tcode\u00a0\n      ```\n"
	_, err := definition.Parse(sound)
	require.NoError(t, err)

	for _, c := range []struct{ right, wrong, want string }{
		{"filter:", "filters:", "4: unknown key `filters` (did you mean `filter`?)"},
		{"if:", "iff:", "7: unknown key `iff` (did you mean `if`?)"},
		{"if: true", "IF:", "7: unknown key `IF` (did you mean `if`?)"},
		{"action:", "actoin:", "8: unknown key `actoin` (did you mean `action`?)"},
		{"name: n", "name: n\nenable: false", "2: unknown key `enable` (did you mean `enabled`?)"},
		{"message_posted", "webhook", "4: unknown key `filter` (the keys here are on)"},
		{"if: true", "if: ! true", "7: YAML drops the !"},
		{"  filter", "\tfilter", "4: a tab"},
		{"    if", "  \tif", "7: a tab"},
		{"  filter", "\u00a0\u00a0filter", "4: a no-break space"},
		{"if: true", "if:\u00a0true", "7: a no-break space"},
		{"message_posted", "message_posted\u00a0", "3: a no-break space"},
		{sound, "```yaml\n" + sound + "```\n", "1: a Markdown fence"},
		{sound, sound + "```\n", "13: a Markdown fence"},
	} {
		_, err := definition.Parse(strings.Replace(sound, c.right, c.wrong, 1))
		var problems definition.Problems
		require.ErrorAs(t, err, &problems, c.wrong)
		require.Contains(t, fmt.Sprintf("%d: %s", problems[0].Line, problems[0].Message), c.want)
	}
}

func TestHostileYAMLIsRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for _, c := range []struct{ source, want string }{
		{everyAction + "#" + strings.Repeat("x", definition.MaxSize), "exceeds 65536 bytes"},
		{everyAction + "x: " + strings.Repeat("[", 40) + strings.Repeat("]", 40), "nested more than 32"},
		{strings.Repeat("[", definition.MaxSize), "max depth"},
		{everyAction + "x: &x [*x]", "nested more than 32"},
		{everyAction + bomb, "aliases expand"},
		{everyAction + "---\n" + everyAction, "one YAML document"},
	} {
		_, err := definition.Parse(c.source)
		require.ErrorContains(t, err, c.want)
	}
}
