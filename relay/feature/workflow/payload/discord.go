package payload

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/slacktext"
)

// discordFields are all that a message for Discord can have.
var discordFields = strings.Fields(`content embeds username avatar_url tts allowed_mentions components attachments
	flags thread_name thread_id applied_tags poll nonce enforce_nonce message_reference sticker_ids file files wait`)

// ForDiscord reports whether the body is a message for Discord, and could be nothing else.
func (p *Payload) ForDiscord() bool {
	object, _ := p.root.(map[string]any)
	for name := range object {
		if !slices.Contains(discordFields, name) {
			return false
		}
	}

	content, _ := object["content"].(string)
	return content != "" || object["embeds"] != nil || object["components"] != nil || object["poll"] != nil ||
		p.HasFiles()
}

// IsBare reports whether the body has no more than a "content" and a "username", as any script may send.
func (p *Payload) IsBare() bool {
	object, _ := p.root.(map[string]any)
	for name := range object {
		if name != "content" && name != "username" {
			return false
		}
	}
	return !p.HasFiles()
}

// HasFiles reports whether files came with the body.
func (p *Payload) HasFiles() bool { return len(p.files) > 0 }

// discordMessage converts a message for Discord, whose text is Markdown already.
func discordMessage(message gjson.Result) string {
	parts := []string{discordText(message.Get("content"))}
	embeds := message.Get("embeds").Array()
	for _, embed := range embeds {
		text := discordEmbed(embed)
		if isAll := len(embeds) == 1 && parts[0] == ""; text != "" && !isAll {
			text = slacktext.Quote(text)
		}
		parts = append(parts, text)
	}

	poll := []string{bold(discordText(message.Get("poll.question.text")))}
	for _, answer := range message.Get("poll.answers.#.poll_media.text").Array() {
		poll = append(poll, "- "+discordText(answer))
	}

	parts = append(parts, discordComponents(message.Get("components"), maxComponentDepth), lines(poll...))
	return paragraphs(parts...)
}

func discordEmbed(embed gjson.Result) string {
	text := func(path string) string { return discordText(embed.Get(path)) }
	var fields []string
	for _, field := range embed.Get("fields").Array() {
		fields = append(fields, slacktext.Field(discordText(field.Get("name")), discordText(field.Get("value"))))
	}

	return paragraphs(
		lines(
			discordLink(text("author.name"), embed.Get("author.url")),
			bold(discordLink(text("title"), embed.Get("url"))),
			text("description"),
		),
		lines(fields...),
		slacktext.Image("", embed.Get("image.url").String()),
		text("footer.text"),
	)
}

// maxComponentDepth is that of a button in a row in a container.
const maxComponentDepth = 3

// discordComponents keeps the text, the pictures and the buttons that are links.
func discordComponents(components gjson.Result, depth int) string {
	if depth == 0 {
		return ""
	}

	var parts []string
	for _, c := range components.Array() {
		parts = append(parts, discordText(c.Get("content")), discordComponents(c.Get("components"), depth-1))
		for _, button := range []gjson.Result{c, c.Get("accessory")} {
			parts = append(parts, linkIfAny(discordText(button.Get("label")), button.Get("url").String()))
		}
		for _, url := range c.Get("items.#.media.url").Array() {
			parts = append(parts, slacktext.Image("", url.String()))
		}
	}
	return lines(parts...)
}

func linkIfAny(label, url string) string {
	if url == "" {
		return ""
	}
	return slacktext.Link(label, url)
}

var unescapedBrackets = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, "[", `\[`, "]", `\]`)

func discordLink(label string, url gjson.Result) string {
	if label == "" || url.String() == "" {
		return label
	}
	return slacktext.Link(unescapedBrackets.Replace(label), url.String())
}

// discordMarks matches code, which stays as it is, and then what only Discord knows: a time, a
// server's own emoji, the mention of a role, and the marks of small text.
var discordMarks = regexp.MustCompile("(?s:```.*?```)|`[^`\n]+`" +
	`|<t:(-?\d{1,11})(?::\w)?>|<a?(:\w+:)\d+>|<(@)[!&](\d+)>|(?m:^-# )`)

func discordText(value gjson.Result) string {
	text := discordMarks.ReplaceAllStringFunc(value.String(), func(mark string) string {
		if code, isBlock := strings.CutPrefix(mark, "```"); isBlock && strings.Contains(code, "\n") {
			return discordCodeBlock(strings.TrimSuffix(code, "```"))
		}
		if mark[0] == '`' {
			return mark
		}

		parts := discordMarks.FindStringSubmatch(mark)
		if seconds, err := strconv.ParseInt(parts[1], 10, 64); err == nil {
			return time.Unix(seconds, 0).UTC().Format("2006-01-02 15:04 MST")
		}
		return cmp.Or(parts[2], parts[3]+parts[4])
	})

	return strings.Trim(slack.Markdown(text), " \n\u200b") // a field's name cannot be empty, but can be invisible
}

var language = regexp.MustCompile(`^[\w+#-]*\r?\n`)

// discordCodeBlock gives the fences lines of their own, which Markdown needs and Discord does not.
func discordCodeBlock(code string) string {
	if !language.MatchString(code) {
		code = "\n" + code
	}
	return "\n```" + strings.TrimRight(code, "\r\n") + "\n```\n"
}

// file is one that came in a multipart form.
type file struct {
	name    string
	content []byte
}

// maxShownFile is the size of the longest file of text that a message quotes, in bytes.
const maxShownFile = 16 << 10

// markdown quotes a short text. Of any other file it says that it was left out.
func (f file) markdown() string {
	name := slacktext.Escape(oneLine(strings.ToValidUTF8(f.name, "\ufffd")))
	if len(f.content) > maxShownFile || !utf8.Valid(f.content) || slices.Contains(f.content, 0) {
		return "The file " + name + " came with this message, and was not kept."
	}
	return lines(name, slacktext.CodeBlock(string(f.content)))
}
