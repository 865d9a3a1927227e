package audit

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEntriesOldAndNewReadInWords(t *testing.T) {
	const room = "0b1f3c1e-6c0e-4a57-9d0a-3f1f4f6f7a10"
	ada, unnamed := strings.Repeat("a", 64), strings.Repeat("b", 64)
	names := Names{ada: "Ada", room: "#general"}

	for _, c := range []struct{ action, object, detail, want string }{
		{"channel_role_changed", room, Fields{Target: ada, From: "member", To: "admin"}.Detail(),
			"Channel role changed|#general|Ada, from member to admin"},
		{"report_resolved", unnamed, Fields{Name: "spam", Target: ada, Channel: room, To: "ban"}.Detail(),
			"Report resolved|spam|about Ada, in #general, decision: ban"},
		{"ban_imposed", ada, Fields{Until: 86400, Reason: "100% " + ada}.Detail(),
			"Ban imposed|Ada|until 2 January 1970, 00:00 UTC, reason: 100% " + ada},
		{"scopes_changed", ada, Fields{Scopes: []string{}}.Detail(), "Scopes changed|Ada|limited to nothing"},
		{"scopes_changed", ada, Fields{}.Detail(), "Scopes changed|Ada|no longer limited"},
		{"topic_changed", room, Fields{To: "true"}.Detail(), "Topic changed|#general|to “true”"},
		{"setting_changed", "open", Fields{To: "true"}.Detail(), "Setting changed|open|turned on"},

		// As the first release wrote them.
		{"member_added", ada, "as admin", "Member added|Ada|as admin"},
		{"member_joined", room, `{"target":"` + ada + `"}`, "Member joined|#general|Ada"},
		{"topic_changed", room, `{"topic":"Bees"}`, "Topic changed|#general|to “Bees”"},
		{"ttl_changed", room, `{"ttl_seconds":null}`, "Lifetime changed|#general|no end"},
		{"scopes_changed", ada, `["messages:read"]`, "Scopes changed|Ada|limited to messages:read"},
		{"agent_added", ada, "null", "Agent added|Ada|may read and write"},
		{"allowlist_changed", ada, "listed: false", "Allowlist changed|Ada|taken off the list"},
		{"ban_imposed", ada, `until further notice, reason ""`, "Ban imposed|Ada|until further notice"},
		{"workflow_saved", unnamed, "Deploys", "Workflow saved|Deploys|"},
		{"repository_bound", "site", "to channel " + room, "Repository placed|site|to channel #general"},
		{"event_created", unnamed, "kind 9007", "Event signed by this computer||"},
	} {
		w := Entry{Action: c.action, Object: c.object, Detail: c.detail}.Words(names)
		require.Equal(t, c.want, w.Title+"|"+w.Object+"|"+w.Detail)
	}
}
