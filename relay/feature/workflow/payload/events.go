package payload

import (
	"embed"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/slacktext"
)

// This file words the events of well-known products, by the templates in the folder "templates".

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"link":   slacktext.Link,
	"quote":  quote,
	"spaced": strings.NewReplacer(`\_`, " ", "_", " ").Replace,
}).ParseFS(templateFiles, "templates/*.tmpl"))

// describeEvent returns "" for a body that is no product's event.
func (p *Payload) describeEvent(body gjson.Result) string {
	fields := Fields{value: body, Event: p.event}
	var name string
	switch {
	case fields.Has("alerts.0.labels") || fields.Has("ruleName") && fields.Has("state"):
		name = "alerts.tmpl"
		fields.mayMention = true // the team wrote its alerts, whereas anybody can write an issue
	case p.event != "" && fields.Has("sender", "repository", "zen"):
		name = "github.tmpl"
	case fields.Has("object_kind"):
		name = "gitlab.tmpl"
	default:
		return ""
	}

	var out strings.Builder
	if err := templates.ExecuteTemplate(&out, name, fields); err != nil {
		return "" // which leaves the body to be summed up like any other
	}

	// Templates break and indent their lines freely, and write <br> where the message does.
	var kept []string
	for line := range strings.SplitSeq(out.String(), "<br>") {
		kept = append(kept, strings.Join(strings.Fields(line), " "))
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}

// Fields is a part of a body, as a template sees it. A method that takes several paths
// uses the first that has a value.
type Fields struct {
	Event string // as the caller's header names it

	value      gjson.Result
	mayMention bool
}

// Raw returns a value as it is: to compare, or as a link's address.
func (f Fields) Raw(paths ...string) string {
	for _, path := range paths {
		value := f.value.Get(path)
		if text := strings.TrimSpace(value.String()); text != "" && value.Type != gjson.False {
			return text
		}
	}
	return ""
}

// Has reports whether there is a value, other than false.
func (f Fields) Has(paths ...string) bool { return f.Raw(paths...) != "" }

// Text returns a value as Markdown that shows it on one line.
func (f Fields) Text(paths ...string) string { return f.show(f.Raw(paths...)) }

// Subject is Text for the first line of a commit's message.
func (f Fields) Subject(path string) string {
	subject, _, _ := strings.Cut(f.Raw(path), "\n")
	return f.show(subject)
}

// Hash is Text for the start of a commit's id.
func (f Fields) Hash(paths ...string) string {
	id := []rune(f.Raw(paths...))
	return f.show(string(id[:min(len(id), 7)]))
}

// Ref is Text for a branch or a tag, without its prefix.
func (f Fields) Ref(paths ...string) string {
	return f.show(strings.TrimPrefix(strings.TrimPrefix(f.Raw(paths...), "refs/heads/"), "refs/tags/"))
}

// IsTag reports whether a ref is a tag's.
func (f Fields) IsTag(path string) bool { return strings.HasPrefix(f.Raw(path), "refs/tags/") }

// IsZero reports whether a commit's id is the one that stands for none.
func (f Fields) IsZero(path string) bool { return f.Has(path) && strings.Trim(f.Raw(path), "0") == "" }

// First returns up to n items of an array.
func (f Fields) First(n int, path string) (items []Fields) {
	f.value.Get(path).ForEach(func(_, item gjson.Result) bool {
		items = append(items, Fields{value: item, mayMention: f.mayMention})
		return len(items) < n
	})
	return items
}

// Beyond counts the items that First leaves out.
func (f Fields) Beyond(n int, path string) int { return max(int(f.value.Get(path+".#").Int())-n, 0) }

// Pairs lists an object's fields as "name=value", but for some and those named like credentials.
func (f Fields) Pairs(path string, except ...string) string {
	object := f.value.Get(path).Map()
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if !slices.Contains(except, name) && !strings.HasPrefix(name, "__") && !credential.MatchString(name) {
			pairs = append(pairs, name+"="+object[name].String())
		}
	}
	return f.show(strings.Join(pairs, ", "))
}

const maxFieldWidth = 500

var mentionSign = regexp.MustCompile(`https?://[^\s<>()|]+|@`)

func (f Fields) show(text string) string {
	text = slacktext.Escape(shorten(text, maxFieldWidth))
	text = strings.ReplaceAll(text, "<br>", `<br\>`)
	if f.mayMention {
		return text
	}

	return mentionSign.ReplaceAllStringFunc(text, func(found string) string {
		if found == "@" {
			return `\@`
		}
		return found
	})
}

func quote(markdown string) string {
	if markdown == "" {
		return ""
	}
	return "<br>> " + markdown
}
