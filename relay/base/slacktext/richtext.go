package slacktext

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// This file converts rich_text blocks, in which Slack keeps what people type. Their text has no entities.

// maxIndent is the deepest level of a list in Slack.
const maxIndent = 8

func (c Converter) richText(block gjson.Result) string {
	var out strings.Builder
	var last string
	for _, part := range block.Get("elements").Array() {
		kind := part.Get("type").String()
		switch {
		case kind == "rich_text_list" && last == kind: // each level of a list is a part
			out.WriteString("\n")
		case last != "":
			out.WriteString("\n\n")
		}

		out.WriteString(strings.Trim(c.richPart(kind, part), "\n"))
		last = kind
	}

	return strings.Trim(out.String(), "\n")
}

func (c Converter) richPart(kind string, part gjson.Result) string {
	switch kind {
	case "rich_text_list":
		return c.list(part)
	case "rich_text_quote":
		return Quote(strings.Trim(c.section(part), "\n"))
	case "rich_text_preformatted":
		return CodeBlock(strings.Join(each(part.Get("elements"), c.typed), ""))
	}
	return c.section(part)
}

func (c Converter) list(list gjson.Result) string {
	indent := strings.Repeat("    ", int(min(max(list.Get("indent").Int(), 0), maxIndent)))
	isOrdered := list.Get("style").String() == "ordered"
	offset := int(list.Get("offset").Int())

	items := each(list.Get("elements"), c.section)
	for i, item := range items {
		mark := "- "
		if isOrdered {
			mark = strconv.Itoa(offset+i+1) + ". "
		}
		items[i] = indent + mark + strings.Trim(item, "\n")
	}
	return strings.Join(items, "\n")
}

func (c Converter) section(section gjson.Result) string {
	return escapeLineStarts(c.spans(section.Get("elements").Array(), richStyles))
}

type style struct{ path, mark string }

var richStyles = []style{{"style.bold", "**"}, {"style.italic", "*"}, {"style.strike", "~~"}}

// spans marks each run of neighbours that share the first style once, and the other styles within it.
func (c Converter) spans(spans []gjson.Result, styles []style) string {
	var out strings.Builder
	if len(styles) == 0 {
		for _, span := range spans {
			out.WriteString(c.span(span))
		}
		return out.String()
	}

	for len(spans) > 0 {
		has := spans[0].Get(styles[0].path).Bool()
		n := 1
		for n < len(spans) && spans[n].Get(styles[0].path).Bool() == has {
			n++
		}

		run := c.spans(spans[:n], styles[1:])
		if has {
			run = styled(styles[0].mark, run)
		}
		out.WriteString(run)
		spans = spans[n:]
	}

	return out.String()
}

func (c Converter) span(span gjson.Result) string {
	text := c.typed(span)
	switch {
	case span.Get("style.code").Bool():
		text = codeSpan(text)
	case span.Get("text").Exists():
		text = escapeInline(text)
	}
	return Link(text, span.Get("url").String())
}

// typed returns the text of a span, without marks.
func (c Converter) typed(span gjson.Result) string {
	field := func(key string) string { return span.Get(key).String() }
	switch field("type") {
	case "user":
		return c.mention("@"+field("user_id"), "")
	case "channel":
		return c.mention("#"+field("channel_id"), "")
	case "usergroup":
		return c.mention("!subteam^"+field("usergroup_id"), "")
	case "broadcast":
		return c.mention("!"+field("range"), "")
	case "emoji":
		return cmp.Or(Emoji(field("name")+"::skin-tone-"+field("skin_tone")), ":"+field("name")+":")
	case "date":
		at := time.Unix(span.Get("timestamp").Int(), 0)
		return cmp.Or(field("fallback"), at.UTC().Format("2006-01-02 15:04 MST"))
	}
	return cmp.Or(field("text"), field("url"), field("value"))
}
