package definition

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// The keys that Buzz or Skep knows in each place.
var (
	definitionKeys = []string{"name", "description", "enabled", "trigger", "steps"}
	triggerKeys    = map[On][]string{
		MessagePosted: {"filter"},
		DiffPosted:    {"filter"},
		ReactionAdded: {"emoji", "filter"},
		Schedule:      {"cron", "interval", "timezone"},
		Webhook:       {},
	}
	stepKeys   = []string{"id", "name", "if", "action", "timeout_secs"}
	actionKeys = map[Action][]string{
		SendMessage:     {"text", "channel", "reply_in_thread"},
		SendDM:          {"to", "text"},
		SetChannelTopic: {"topic"},
		AddReaction:     {"emoji"},
		CallWebhook:     {"url", "method", "headers", "body"},
		RequestApproval: {"from", "message", "timeout"},
		Delay:           {"duration"},
	}
)

// keysOf returns the keys of one trigger or action or, if that is itself unknown, of all.
func keysOf[K comparable](table map[K][]string, name K) []string {
	if keys, known := table[name]; known {
		return keys
	}

	keys := slices.Concat(slices.Collect(maps.Values(table))...)
	slices.Sort(keys)
	return slices.Compact(keys)
}

// only notes each key of m that is in none of the lists.
func (r *reader) only(m mapping, lists ...[]string) {
	known := slices.Concat(lists...)
	for _, key := range m.keys {
		if !slices.Contains(known, key.Value) {
			r.ignore(key, "unknown key `%.64s` (%s)", key.Value, suggest(key.Value, known))
		}
	}
}

// suggest names the known key that is nearest to key or, if none is near, all of them.
func suggest(key string, known []string) string {
	key = strings.ToLower(key)
	distance := func(to string) int { return levenshtein.ComputeDistance(key, to) }
	nearest := slices.MinFunc(known, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })

	if distance(nearest) <= max(len(key), len(nearest))/2 {
		return fmt.Sprintf("did you mean `%s`?", nearest)
	}
	return "the keys here are " + strings.Join(known, ", ")
}
