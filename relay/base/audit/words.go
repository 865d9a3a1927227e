package audit

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

// Words is an entry as people read it.
type Words struct {
	Title  string `json:"title"`  // what happened
	Object string `json:"object"` // to what, or ""
	Detail string `json:"detail"`
}

// Names has today's names of keys and channels, by key or id.
type Names map[string]string

// wording says how an action reads, where its own name or a default would not do.
type wording struct {
	title string
	// Each is a format for the field of its name.
	target, from, to, count string
	// What a To of "true" or "false" means.
	on, off string
	// What to say if no field says anything.
	otherwise string
}

var wordings = map[string]wording{
	"agent_added":         {otherwise: "may read and write"},
	"agent_rekeyed":       {title: "Agent given a new key", target: "now %s"},
	"allowlist_changed":   {on: "put on the list", off: "taken off the list"},
	"approval_denied":     {title: "Workflow run denied"},
	"approval_granted":    {title: "Workflow run approved"},
	"about_changed":       {title: "Description changed", to: "to “%s”", otherwise: "to nothing"},
	"budget_changed":      {count: "to %d messages", otherwise: "no longer limited"},
	"community_changed":   {to: "preferred address %s"},
	"community_id_set":    {title: "Community ID set"},
	"event_created":       {title: "Event signed by this computer"},
	"event_deleted":       {title: "Reported message deleted", target: "by %s"},
	"events_exported":     {title: "History exported", to: "as %s"},
	"events_imported":     {title: "History imported", count: "%d events"},
	"file_deleted":        {target: "uploaded by %s", count: "%d bytes"},
	"history_claimed":     {title: "Imported history claimed", target: "by %s"},
	"host_key_rotated":    {target: "to %s"},
	"identity_archived":   {from: "by consent of %s"},
	"identity_unarchived": {from: "by consent of %s"},
	"limits_kept":         {title: "Ban or limit kept after a restore"},
	"member_added":        {to: "as %s"},
	"member_erased":       {title: "Member's data erased"},
	"member_joined":       {to: "as %s"},
	"member_rejoined":     {target: "as %s"},
	"member_removed":      {from: "was %s"},
	"message_deleted":     {target: "by %s"},
	"policy_changed":      {title: "Join policy changed", on: "people must accept it", off: "nothing to accept"},
	"purpose_changed":     {to: "to “%s”", otherwise: "to nothing"},
	"relay_key_rotated":   {target: "to %s"},
	"report_dismissed":    {target: "about %s", to: "decision: %s"},
	"report_resolved":     {target: "about %s", to: "decision: %s"},
	"repository_bound":    {title: "Repository placed"},
	"repository_deleted":  {target: "announced by %s"},
	"restored":            {title: "Restored from a snapshot or backup"},
	"retention_changed":   {count: "to %d days", otherwise: "messages are kept for ever"},
	"scopes_changed":      {otherwise: "no longer limited"},
	"setting_changed":     {on: "turned on", off: "turned off", otherwise: "to nothing"},
	"sharing_changed":     {on: "shared on this network", off: "no longer shared on this network"},
	"slack_imported":      {title: "History imported from Slack", count: "%d events"},
	"topic_changed":       {to: "to “%s”", otherwise: "to nothing"},
	"ttl_changed":         {title: "Lifetime changed", count: "archived after %d silent seconds", otherwise: "no end"},
	"webhook_rotated":     {title: "Webhook secret rotated"},
	"went_back":           {title: "Restored from a snapshot or backup", count: "the log had reached entry %d"},
}

var idPattern = regexp.MustCompile(`\b([0-9a-f]{64}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})\b`)

// IDs returns the keys and ids in an entry, which Words would like names for.
func (e Entry) IDs() []string {
	return idPattern.FindAllString(e.Actor+" "+e.Object+" "+e.Detail, -1)
}

// Words puts an entry into words. An action that has no wording reads as its name.
func (e Entry) Words(names Names) Words {
	fields, hasFields := e.Fields()
	sentence := ""
	if !hasFields {
		fields, sentence = e.earlier(names)
	}

	w := wordings[e.Action]
	words := Words{
		Title:  cmp.Or(w.title, titleOf(e.Action)),
		Object: cmp.Or(fields.Name, names[e.Object]),
		Detail: cmp.Or(sentence, w.say(fields, names), w.otherwise),
	}
	if words.Object == "" && !idPattern.MatchString(e.Object) {
		words.Object = e.Object
	}
	return words
}

func titleOf(action string) string {
	title := strings.ReplaceAll(action, "_", " ")
	if title == "" {
		return ""
	}
	return strings.ToUpper(title[:1]) + title[1:]
}

func (w wording) say(f Fields, names Names) string {
	var parts []string
	add := func(format, value string) {
		if value != "" {
			parts = append(parts, fmt.Sprintf(format, value))
		}
	}

	if f.Target != "" {
		add(cmp.Or(w.target, "%s"), names.of(f.Target))
	}
	add("in %s", names[f.Channel])
	add("at %s", strings.Join(f.Addresses, ", "))
	add("%s", w.change(f.From, f.To))
	if f.Count != 0 {
		parts = append(parts, fmt.Sprintf(cmp.Or(w.count, "%d"), f.Count))
	}
	if f.Scopes != nil {
		add("limited to %s", cmp.Or(strings.Join(f.Scopes, ", "), "nothing"))
	}
	if f.Until != 0 {
		add("until %s", time.Unix(f.Until, 0).UTC().Format("2 January 2006, 15:04 MST"))
	}
	add("reason: %s", f.Reason)

	return strings.Join(parts, ", ")
}

// change says from what to what.
func (w wording) change(from, to string) string {
	switch {
	case to == "true" && w.on != "":
		return w.on
	case to == "false" && w.off != "":
		return w.off
	}

	if from != "" {
		from = fmt.Sprintf(cmp.Or(w.from, "from %s"), from)
	}
	if to != "" {
		to = fmt.Sprintf(cmp.Or(w.to, "to %s"), to)
	}
	return strings.TrimSpace(from + " " + to)
}

// of returns a key's name, or else its npub.
func (n Names) of(key string) string { return cmp.Or(n[key], protocol.Npub(key)) }
