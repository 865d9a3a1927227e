package slacktext_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/slacktext"
)

var named = slacktext.Converter{
	User:     func(id string) string { return map[string]string{"U1": "Ada"}[id] },
	Channel:  func(id string) string { return map[string]string{"C1": "general"}[id] },
	Everyone: func(word string) string { return map[string]string{"everyone": "@channel"}[word] },
}

var texts = map[string]string{
	"<https://ci.example/7|Run 7> lint &amp; test":  "[Run 7](https://ci.example/7) lint & test",
	"<https://a.example/?a=1&amp;b=(2)|[x]>":        `[\[x\]](https://a.example/?a=1&b=%282%29)`,
	"see <https://a.example/x_y> <https://b.test>s": "see https://a.example/x_y <https://b.test>s",
	"<mailto:a@b.example|a@b.example> List<T> <a>":  "[a@b.example](mailto:a@b.example) List<T> <a>",
	"<@U1> <@U2|bo> <@U3> <#C1|old> <#C2|ops>":      "@Ada @bo @U3 #general #ops",
	"<!here> <!everyone> <!subteam^S1|@ops>":        "@here @channel @ops",
	"<!date^1^{date} at {time}|1 January>":          "1 January",
	"*bold* _it_ ~gone~ *_both_* (*<@U1>*)":         "**bold** _it_ ~~gone~~ **_both_** (**@Ada**)",
	"2 * 3, a_b_c, a*b*c, ~5, *open":                `2 * 3, a_b_c, a\*b\*c, ~5, \*open`,
	"# one\n---\n[a](b) &amp;lt;":                   "\\# one\n\\---\n\\[a\\](b) \\&lt;",
	"`*a* &lt;b&gt; <http://c.example|c.example>`":  "`*a* <b> c.example`",
	"run ```a &amp;&amp; *b*``` now":                "run\n```\na && *b*\n```\nnow",
	"&gt; said\r\nreply\n&gt;&gt;&gt; a\nb":         "> said\n\nreply\n> a\n> b",
	":tada: :+1::skin-tone-3: :ours: fe80:a:b":      "🎉 👍🏼 :ours: fe80:a:b",
}

func TestText(t *testing.T) {
	for mrkdwn, want := range texts {
		assert.Equal(t, want, named.Text(mrkdwn))
	}
}

func TestMarkdownIsLeftToWorkWhereAllowed(t *testing.T) {
	for text, want := range map[string]string{
		"*bold* [1] count(*)":                     "**bold** [1] count(*)",
		"**bold** *it* <https://a.example|a> :x:": "**bold** *it* [a](https://a.example) ❌",
		"```go\n<@U1> :x:\n```":                   "```go\n<@U1> :x:\n```",
		"| *a* |\n|:--|\n| <!channel> |":          "| *a* |\n|:--|\n| @channel |",
	} {
		assert.Equal(t, want, slacktext.Converter{AllowMarkdown: true}.Text(text))
	}
}

var messages = map[string]string{
	`{"text":"*a*","mrkdwn":false}`:        `\*a\*`,
	`{"text":"a","blocks":[{"type":"x"}]}`: "a",
	`{"blocks":7,"attachments":[null,{}]}`: "",
	`{"attachments":[{"fallback":"Low"}]}`: "Low",

	`{"attachments":[{"fallback":"Alert","title":"Pantry","text":"Flour is at 3%"}]}`: "**Pantry**\nFlour is at 3%",

	`{"text":"Hi","attachments":[{"pretext":"New","title":"T","title_link":"https://a.example",
	  "fields":[{"title":"Left","value":3}],"footer":"shop"}]}`: "Hi\n\nNew\n\n" +
		"> **[T](https://a.example)**\n>\n> **Left:** 3\n>\n> shop",

	`{"text":"unseen","blocks":[{"type":"header","text":{"type":"plain_text","text":"a*b"}},{"type":"divider"},
	  {"type":"section","text":{"type":"mrkdwn","text":"*c*"},"fields":[{"type":"mrkdwn","text":"d"}]},
	  {"type":"image","image_url":"https://a.example/p.png","alt_text":"p"},
	  {"type":"table","rows":[[{"type":"raw_text","text":"e|f"}]]},
	  {"type":"actions","elements":[{"type":"button","text":{"text":"Go"},"url":"https://a.example"},
	    {"type":"button","text":{"text":"Needs Slack"}}]}]}`: "**a\\*b**\n\n---\n\n**c**\n\nd\n\n" +
		"![p](https://a.example/p.png)\n\n| e\\|f |\n|---|\n\n[Go](https://a.example)",

	`{"blocks":[{"type":"rich_text","elements":[
	  {"type":"rich_text_section","elements":[{"type":"text","text":"a ","style":{"bold":true}},
	    {"type":"user","user_id":"U1","style":{"bold":true}},{"type":"text","text":" <b> "},
	    {"type":"link","url":"https://a.example"},{"type":"emoji","name":"tada"}]},
	  {"type":"rich_text_list","style":"ordered","elements":[{"elements":[{"type":"text","text":"c"}]}]},
	  {"type":"rich_text_list","indent":1,"elements":[{"elements":[{"text":"d","style":{"code":true}}]}]},
	  {"type":"rich_text_quote","elements":[{"type":"text","text":"e"}]},
	  {"type":"rich_text_preformatted","elements":[{"type":"text","text":"*f*"}]}]}]}`: "**a @Ada** <b> " +
		"<https://a.example>🎉\n\n1. c\n    - `d`\n\n> e\n\n```\n*f*\n```",
}

func TestMessage(t *testing.T) {
	for json, want := range messages {
		assert.Equal(t, want, named.Message(json))
	}
}

func FuzzConverter(f *testing.F) {
	for _, seeds := range []map[string]string{texts, messages} {
		for seed := range seeds {
			f.Add(seed, false)
			f.Add(strings.ToUpper(seed), true)
		}
	}

	f.Fuzz(func(t *testing.T, input string, allowMarkdown bool) {
		c := slacktext.Converter{AllowMarkdown: allowMarkdown}
		output := c.Text(input) + c.Message(input)
		require.LessOrEqual(t, len(output), 40*len(input))
		require.True(t, utf8.ValidString(output) || !utf8.ValidString(input))
	})
}
