package invite

import (
	"crypto/sha256"
	"encoding/hex"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/protocol"
)

// Policy is what a newcomer must accept. The texts are Markdown.
type Policy struct {
	Terms      string
	Privacy    string
	RequireAge bool
}

// Acceptance is the evidence that a member accepted a version of the policy.
type Acceptance struct {
	Key        string
	Version    string
	AcceptedAt int64
}

const maxPolicyText = 256 << 10

// Active reports whether there is anything to accept.
func (p Policy) Active() bool { return p != Policy{} }

// Version identifies the policy by its content.
func (p Policy) Version() string {
	age := "\x00"
	if p.RequireAge {
		age = "\x01"
	}
	sum := sha256.Sum256([]byte(p.Terms + "\x00" + p.Privacy + "\x00" + age))
	return hex.EncodeToString(sum[:])
}

// SetPolicy replaces the join policy; the zero Policy clears it. Members stay,
// whatever they accepted. A text's version does not depend on the editor that
// saved it: a byte-order mark, CRLF and outer spaces are dropped.
func (r Rules) SetPolicy(policy Policy) (Policy, error) {
	for name, text := range map[string]*string{"terms": &policy.Terms, "privacy notice": &policy.Privacy} {
		*text = strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(*text, "\ufeff"), "\r\n", "\n"))
		if len(*text) > maxPolicyText {
			return Policy{}, protocol.Refuse(http.StatusBadRequest,
				"the %s: %d bytes is over the limit of %d", name, len(*text), maxPolicyText)
		}
		if !utf8.ValidString(*text) || strings.ContainsRune(*text, 0) {
			return Policy{}, protocol.Refuse(http.StatusBadRequest, "the %s: save the text as UTF-8", name)
		}
	}

	old, err := r.Store.Policy()
	if err != nil {
		return policy, err
	}
	if old == policy {
		return policy, nil
	}
	r.Audit("policy_changed", policy.Version(), audit.Fields{To: strconv.FormatBool(policy.Active())})
	return policy, r.Store.PutPolicy(policy)
}

// markdown has no parser for raw HTML, so HTML in a policy shows as the text it is.
var markdown = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)),
	goldmark.WithExtensions(extension.Table, extension.Strikethrough),
)

func without(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return p.Value == unwanted })
}

// Render turns a policy's Markdown into HTML that is safe to embed.
func Render(text string) (template.HTML, error) {
	var html strings.Builder
	err := markdown.Convert([]byte(text), &html)
	return template.HTML(html.String()), err //nolint:gosec // goldmark escapes text and drops dangerous links
}
