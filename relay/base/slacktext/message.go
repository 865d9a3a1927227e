package slacktext

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Message converts the JSON of a message, as a webhook's sender posts it or an export holds it.
// Its text counts only if its blocks show nothing. The result is "" if it has nothing to show.
func (c Converter) Message(json string) string {
	message := gjson.Parse(json)
	parts := []string{c.body(message)}
	attachments := message.Get("attachments").Array()
	for _, attachment := range attachments {
		pretext := c.Text(attachment.Get("pretext").String())
		content := c.attachment(attachment)
		if content == "" && pretext == "" {
			content = c.Text(attachment.Get("fallback").String())
		}

		// A quotation sets it apart, as Slack's bar does.
		if isAll := len(attachments) == 1 && parts[0] == "" && pretext == ""; content != "" && !isAll {
			content = Quote(content)
		}
		parts = append(parts, pretext, content)
	}

	return Join("\n\n", parts...)
}

func (c Converter) body(message gjson.Result) string {
	if blocks := c.blocks(message); blocks != "" {
		return blocks
	}

	text := message.Get("text").String()
	if message.Get("mrkdwn").Type == gjson.False {
		return plain(text)
	}
	return cmp.Or(c.Text(text), c.Markdown(message.Get("markdown_text").String()))
}

func (c Converter) attachment(a gjson.Result) string {
	text := func(key string) string { return c.Text(a.Get(key).String()) }
	title := Link(c.label(c.literal(a.Get("title").String())), a.Get("title_link").String())
	author := Link(c.label(c.literal(a.Get("author_name").String())), a.Get("author_link").String())

	return Join("\n\n",
		Join("\n", author, styled("**", title), text("text")),
		c.blocks(a),
		Join("\n", each(a.Get("fields"), c.field)...),
		Image("", a.Get("image_url").String()),
		Join(" · ", each(a.Get("actions"), c.element)...),
		text("footer"),
	)
}

func (c Converter) field(field gjson.Result) string {
	return Field(c.label(c.literal(field.Get("title").String())), c.Text(field.Get("value").String()))
}

// Field returns a value under its name, both of them Markdown. Either may be "".
func Field(name, value string) string {
	if name = strings.TrimSuffix(strings.TrimSpace(name), ":"); name == "" {
		return value
	}
	if strings.Contains(value, "\n") {
		return "**" + name + ":**\n" + value + "\n"
	}
	return Join(" ", "**"+name+":**", value)
}

func (c Converter) blocks(holder gjson.Result) string {
	return Join("\n\n", each(holder.Get("blocks"), c.block)...)
}

func (c Converter) block(block gjson.Result) string {
	switch block.Get("type").String() {
	case "header":
		return styled("**", c.element(block.Get("text")))
	case "divider":
		return "---"
	case "markdown":
		return c.Markdown(block.Get("text").String())
	case "rich_text":
		return c.richText(block)
	case "table":
		return c.table(block)
	case "image":
		return Join("\n", c.element(block.Get("title")), c.element(block))
	case "video":
		url := cmp.Or(block.Get("title_url").String(), block.Get("video_url").String())
		return Join("\n", Link(c.element(block.Get("title")), url), c.element(block.Get("description")))
	case "context":
		return Join(" ", each(block.Get("elements"), c.withoutIcon)...)
	case "actions":
		return Join(" · ", each(block.Get("elements"), c.element)...)
	}

	// A section, or a newer kind of block that has text as a section does.
	return Join("\n\n",
		c.element(block.Get("text")),
		Join("\n", each(block.Get("fields"), c.element)...),
		c.withoutIcon(block.Get("accessory")),
	)
}

// withoutIcon is for places where Slack shows a picture small, as an ornament.
func (c Converter) withoutIcon(e gjson.Result) string {
	if e.Get("type").String() == "image" {
		return ""
	}
	return c.element(e)
}

// element converts text, a picture or a button that is a link. Other controls need Slack to work.
func (c Converter) element(e gjson.Result) string {
	if e.Type == gjson.String {
		return c.Text(e.String())
	}

	text := e.Get("text")
	switch e.Get("type").String() {
	case "mrkdwn":
		return c.Text(text.String())
	case "plain_text", "raw_text":
		return plain(text.String())
	case "image":
		return Image(e.Get("alt_text").String(), cmp.Or(e.Get("image_url").String(), e.Get("slack_file.url").String()))
	case "button":
		if text.IsObject() {
			text = text.Get("text")
		}
		if url := e.Get("url").String(); url != "" {
			return Link(plain(text.String()), url)
		}
	}

	return ""
}

var inCell = strings.NewReplacer("|", `\|`, "\n", " ")

func (c Converter) table(table gjson.Result) string {
	var lines []string
	for i, row := range table.Get("rows").Array() {
		cells := each(row, func(cell gjson.Result) string {
			return inCell.Replace(cmp.Or(c.element(cell), c.richText(cell)))
		})

		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
		if i == 0 {
			lines = append(lines, "|"+strings.Repeat("---|", len(cells)))
		}
	}
	return strings.Join(lines, "\n")
}

func plain(text string) string { return Escape(withEmoji(entities.Replace(text))) }

// Image returns a picture, or "" if url is no address.
func Image(alt, url string) string {
	if !address.MatchString(url) {
		return ""
	}
	return "![" + brackets.Replace(alt) + "](" + inURL.Replace(url) + ")"
}

func each(list gjson.Result, convert func(gjson.Result) string) []string {
	var converted []string
	for _, item := range list.Array() {
		converted = append(converted, convert(item))
	}
	return converted
}
