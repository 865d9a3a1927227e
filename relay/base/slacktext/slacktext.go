// Package slacktext turns Slack's messages into Markdown: their mrkdwn, blocks and attachments.
package slacktext

import (
	"cmp"
	"regexp"
	"strings"
)

// Converter says how to read a message. Its zero value reads mrkdwn as Slack does, and
// names people and channels by the labels that the message gives them.
type Converter struct {
	// User and Channel return the name, without its @ or #, for an id such as U123 or C123.
	// If they are nil or return "", the label stands, or else the id.
	User, Channel func(id string) string
	// Everyone returns what to write for "channel", "here" or "everyone". If it is nil or
	// returns "", that is the word after an @.
	Everyone func(word string) string
	// AllowMarkdown is for senders that may write Markdown where Slack expects mrkdwn, as
	// Mattermost's do. Markdown's marks are then left to work.
	AllowMarkdown bool
}

// onlyInMarkdown matches what mrkdwn lacks: bold and struck text with doubled marks, a link in
// brackets, a heading, a table, and a fence that names a language.
var onlyInMarkdown = regexp.MustCompile(
	`(?m)\*\*\S|~~\S|\]\(\w+:|^#{1,6} \S|^\|? *:?-+:? *\||^` + fence + `[a-z]+\r?$`)

// Text converts mrkdwn.
func (c Converter) Text(mrkdwn string) string {
	mrkdwn = strings.ReplaceAll(mrkdwn, "\r\n", "\n")
	if c.AllowMarkdown && onlyInMarkdown.MatchString(mrkdwn) {
		return c.Markdown(mrkdwn)
	}

	var parts []string
	for {
		before, rest, _ := strings.Cut(mrkdwn, fence)
		code, after, closed := strings.Cut(rest, fence)
		if !closed {
			return Join("\n", append(parts, c.lines(mrkdwn))...)
		}

		parts = append(parts, c.lines(strings.TrimRight(before, " ")), CodeBlock(c.literal(code)))
		mrkdwn = strings.TrimLeft(after, " ")
	}
}

// Markdown converts only the <references> and :emoji: in a text that is Markdown already.
func (c Converter) Markdown(text string) string {
	return replace(wholes, text, func(start, end int) string {
		switch text[start] {
		case '<':
			return c.reference(text[start:end])
		case ':':
			return emojiAt(text, start, end)
		}
		return text[start:end]
	})
}

var quoteMark = regexp.MustCompile(`^(?:((?:>|&gt;){3})|>|&gt;) ?`)

// lines converts text without code blocks. A quote ends with its line, unless >>> began it.
func (c Converter) lines(text string) string {
	var out []string
	var wasQuoted, restIsQuoted bool
	for line := range strings.SplitSeq(strings.Trim(text, "\n"), "\n") {
		quoted := restIsQuoted
		if mark := quoteMark.FindStringSubmatch(line); mark != nil {
			line = line[len(mark[0]):]
			quoted = true
			restIsQuoted = restIsQuoted || mark[1] != ""
		}

		line = c.inline(line)
		switch {
		case quoted:
			line = Quote(line)
		case wasQuoted && line != "":
			out = append(out, "")
		}

		out = append(out, line)
		wasQuoted = quoted
	}

	return strings.Join(out, "\n")
}

var (
	entities  = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
	reference = regexp.MustCompile(referencePattern)
	address   = regexp.MustCompile(`^(?i:[a-z][a-z0-9+.-]*://|mailto:|tel:)\S`)
)

// reference converts what stands in angle brackets. What Slack would not know stays as it is.
func (c Converter) reference(source string) string {
	target, label := splitReference(source)
	if address.MatchString(target) {
		return Link(c.label(label), target)
	}
	return cmp.Or(c.mention(target, label), entities.Replace(source))
}

func (c Converter) label(text string) string {
	if c.AllowMarkdown {
		return brackets.Replace(withEmoji(text))
	}
	return Escape(withEmoji(text))
}

func splitReference(source string) (target, label string) {
	target, label, _ = strings.Cut(entities.Replace(source[1:len(source)-1]), "|")
	return target, label
}

// mention returns "" for a target that is none.
func (c Converter) mention(target, label string) string {
	if len(target) < 2 || strings.Contains(target, " ") && label == "" {
		return ""
	}

	switch id := target[1:]; {
	case target[0] == '@':
		return "@" + cmp.Or(ask(c.User, id), strings.TrimPrefix(label, "@"), id)
	case target[0] == '#':
		return "#" + cmp.Or(ask(c.Channel, id), strings.TrimPrefix(label, "#"), id)
	case target[0] != '!':
		return ""
	case id == "channel" || id == "here" || id == "everyone" || id == "all":
		return cmp.Or(ask(c.Everyone, id), "@"+id)
	case strings.HasPrefix(id, "subteam^"):
		return "@" + cmp.Or(strings.TrimPrefix(label, "@"), strings.TrimPrefix(id, "subteam^"))
	}

	return c.label(label) // of a date, for one
}

func ask(name func(string) string, id string) string {
	if name == nil {
		return ""
	}
	return name(id)
}

// literal returns the text of code as it was typed: Slack makes links there too.
func (c Converter) literal(code string) string {
	var out strings.Builder
	end := 0
	for _, at := range reference.FindAllStringIndex(code, -1) {
		source := code[at[0]:at[1]]
		target, label := splitReference(source)
		typed := cmp.Or(c.mention(target, label), entities.Replace(source))
		if address.MatchString(target) {
			typed = cmp.Or(label, target)
		}

		out.WriteString(entities.Replace(code[end:at[0]]))
		out.WriteString(typed)
		end = at[1]
	}

	return out.String() + entities.Replace(code[end:])
}
