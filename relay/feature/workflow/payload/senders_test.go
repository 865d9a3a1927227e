package payload_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/workflow/payload"
)

const (
	onGitHub = `"sender":{"login":"ada"},"repository":{"full_name":"o/r","html_url":"https://g.test/r"}`
	onGitLab = `"user":{"name":"ada"},"project":{"path_with_namespace":"o/r","web_url":"https://g.test/r"}`
	topic    = `"number":7,"iid":7,"title":"Fix [it]","html_url":"https://g.test/7","url":"https://g.test/7"`
	commits  = `"ref":"refs/heads/main",` +
		`"commits":[{"id":"0123456789","url":"https://g.test/c","message":"Tidy\n\nWhy"}]`

	inRepository = " in [o/r](https://g.test/r)"
	toTopic      = `7 Fix \[it\]](https://g.test/7)` + inRepository
	pushed       = " to **main**" + inRepository + "\n- [0123456](https://g.test/c) Tidy"
)

var samples = []struct{ event, body, want string }{
	// Plain text, forms, and JSON as scripts write it.
	{"", "[ERROR] *disk* at 100% & rising\r\n", "[ERROR] *disk* at 100% & rising"},
	{"", "channel=x&payload=%7B%22text%22%3A%22a+b%22%7D", "a b"},
	{"", `payload={"text":"a & b, 100%"}`, "a & b, 100%"},
	{"", "username=ci&content=Built+%2A7%2A", "Built *7*"},
	{"", "{'text':'it\\'s \"up\"\nagain'}", "it's \"up\"\nagain"},

	// Slack, Mattermost and Discord.
	{"", `{"text":"<https://ci.example/7|Run 7> lint &amp; test"}`, "[Run 7](https://ci.example/7) lint & test"},
	{"", `{"text":"#### Up\n*all* of it <!here>"}`, "#### Up\n*all* of it @channel"},
	{"push", `{"attachments":[{"fallback":"Alert","title":"Pantry","text":"Low"}]}`, "**Pantry**\nLow"},
	{
		"", `{"content":"Heads up","embeds":[{"title":"Shop is down","description":"No answer"}]}`,
		"Heads up\n\n> **Shop is down**\n> No answer",
	},
	{
		"", `{"embeds":[{"title":"[x]","url":"https://a.test","fields":[{"name":"At","value":"<t:60:R> <:up:1>"}]}]}`,
		"**[\\[x\\]](https://a.test)**\n\n**At:** 1970-01-01 00:01 UTC 🆙",
	},
	{"", `{"content":"log:` + "```a b\\nc```" + `"}`, "log:\n```\na b\nc\n```"},
	{"", `{"content":"x","status":"y"}`, "Webhook received:\n- content: x\n- status: y"},

	// GitHub and Gitea. What strangers write mentions nobody.
	{"push", `{"compare":"https://g.test/d",` + commits + `,` + onGitHub + `}`,
		"ada pushed [1 commit](https://g.test/d)" + pushed},
	{"push", `{"ref":"refs/tags/v1","after":"0000",` + onGitHub + `}`, "ada deleted the tag **v1**" + inRepository},
	{"issues", `{"action":"opened","issue":{` + topic + `},` + onGitHub + `}`, "ada opened the issue [#" + toTopic},
	{
		"issue_comment",
		`{"action":"created","issue":{` + topic + `},"comment":{"body":"@bot\n*go*"},` + onGitHub + `}`,
		"ada commented on [#" + toTopic + "\n> \\@bot \\*go\\*",
	},
	{
		"pull_request", `{"action":"closed","pull_request":{"merged":true,` + topic + `},` + onGitHub + `}`,
		"ada merged the pull request [#" + toTopic,
	},
	{
		"pull_request_rejected",
		`{"review":{"type":"pull_request_review_rejected"},"pull_request":{` + topic + `},` + onGitHub + `}`,
		"ada asked for changes to the pull request [#" + toTopic,
	},
	{
		"workflow_run", `{"workflow_run":{"name":"CI","conclusion":"failure",` + topic + `},` + onGitHub + `}`,
		"[CI](https://g.test/7) **failed**" + inRepository + ", started by ada",
	},
	{"team_add", `{"action":"created",` + onGitHub + `}`, "ada: team add created" + inRepository},

	// GitLab.
	{"", `{"object_kind":"push","before":"a","after":"b",` + commits + `,` + onGitLab + `}`,
		"ada pushed [1 commit](https://g.test/r/-/compare/a...b)" + pushed},
	{
		"", `{"object_kind":"merge_request","object_attributes":{"action":"merge",` + topic + `},` + onGitLab + `}`,
		"ada merged the merge request [!" + toTopic,
	},
	{
		"", `{"object_kind":"pipeline","object_attributes":{"id":3,"ref":"main","status":"success"},` + onGitLab + `}`,
		"[Pipeline 3](https://g.test/r/-/pipelines/3) succeeded on **main**" + inRepository + ", started by ada",
	},

	// Alertmanager and Grafana.
	{
		"", `{"alerts":[
		  {"status":"firing","labels":{"alertname":"QueueTooLong","instance":"db1","severity":"page"},
		   "annotations":{"summary":"900 jobs, @ada"},"generatorURL":"https://p.test"},
		  {"status":"resolved","labels":{"alertname":"Heat"},"values":{"B":4},"silenceURL":"https://s.test"}]}`,
		"🔥 Firing: **[QueueTooLong](https://p.test)** on db1 (severity=page)\n900 jobs, @ada\n\n" +
			"✅ Resolved: **Heat**\nValues: B=4\n[Silence](https://s.test)",
	},
	{"", `{"ruleName":"Heat","state":"alerting","message":"Hot"}`, "🔥 Firing: **Heat**\nHot"},
}

func TestSendersMessages(t *testing.T) {
	for _, sample := range samples {
		p, err := payload.Read(http.Header{"X-Github-Event": {sample.event}}, []byte(sample.body))
		require.NoError(t, err, sample.body)
		assert.Equal(t, sample.want, p.Summary())
	}
}

func TestMultipart(t *testing.T) {
	const part = "--b\r\nContent-Disposition: form-data; name="
	p, err := payload.Read(http.Header{"Content-Type": {"multipart/form-data; boundary=b"}}, []byte(
		part+"payload_json\r\n\r\n"+`{"content":"Built"}`+"\r\n"+
			part+"a; filename=log.txt\r\n\r\nfine\r\n"+
			part+"b; filename=app.zip\r\n\r\n\x00\r\n--b--"))
	require.NoError(t, err)
	require.True(t, p.ForDiscord())
	require.Equal(t, "Built\n\nlog.txt\n```\nfine\n```\n\nThe file app.zip came with this message, and was not kept.",
		p.Summary())
}
