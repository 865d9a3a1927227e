package ingest_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// columns says what becomes of a table's columns of text or bytes when a key goes.
type columns struct {
	answered string // a feature moves or clears the key
	stays    string // the key stays, for the reason beside it
	keyless  string // these hold no member's key
}

var schema = map[string]columns{
	"standings": {
		answered: "owner",
		stays:    "pubkey successor added_by restricted_by", // what keeps it out, and who did what
		keyless:  "role invite scopes ban_reason timeout_reason",
	},
	"channel_members":    {answered: "pubkey", keyless: "channel role"}, // but for DMs, which are between keys
	"push_subscriptions": {answered: "pubkey", keyless: "endpoint p256dh auth all_channels muted_channels"},
	"handles":            {answered: "pubkey", keyless: "handle"},
	"policy_acceptances": {answered: "pubkey", keyless: "version"},
	"join_requests":      {answered: "pubkey", keyless: "id invite name policy answer source"},
	// So that a claim can be repeated.
	"tickets": {answered: "replaces", stays: "claimed_by", keyless: "hash"},
	"workflows": {
		answered: "owner",
		stays:    "source", // as its author signed it; a step that names a key finds the successor
		keyless:  "id channel event name fires_on secret_hash sealed_secret definition_hash",
	},
	"webhook_calls": {stays: "received", keyless: "workflow run"}, // what was sent
	"workflow_runs": {
		answered: "approval",
		stays:    "work trace error", // what happened
		keyless:  "id workflow status origin delivery token_hash",
	},

	// The invite is revoked. Who joined by it is history.
	"invites":      {stays: "created_by history", keyless: "id hash label address scopes channels"},
	"invite_joins": {stays: "pubkey", keyless: "invite"},
	// The key is part of the clone URL. Its successor has its rights.
	"repositories": {stays: "owner", keyless: "id name channel"},
	// They are encrypted to the key.
	"reminders": {stays: "pubkey", keyless: "slot event"},

	// It is another relay's word. An import finds the successor.
	"imported_members": {stays: "pubkey", keyless: "list role"},
	// The key that signs an account's history. Its standing names its successor.
	"imported_accounts": {stays: "pubkey", keyless: "origin role"},
	"imported_channels": {keyless: "origin channel"},
	"imported_messages": {keyless: "channel event"},
	"import_seeds":      {keyless: "seed"},

	// They keep what was erased from coming back, and say where to erase.
	"erasures":        {stays: "subject"},
	"workflow_copies": {stays: "pubkey", keyless: "id event"},
	"retentions":      {keyless: "channel"},

	// History.
	"events":       {stays: "pubkey slot raw", keyless: "id channel cited root"},
	"event_tags":   {stays: "tag", keyless: "id"},
	"renewals":     {stays: "slot"},
	"search_queue": {stays: "text"},
	"threads":      {stays: "participants", keyless: "root"},
	"channels":     {stays: "created_by party", keyless: "id type name about topic purpose"},
	"files":        {stays: "uploader member", keyless: "sha256 mime ext blurhash filename"},
	"file_holders": {stays: "pubkey", keyless: "sha256"},
	"audit_log":    {stays: "actor object detail", keyless: "action hash"},
	"reports": {
		stays: "reporter target accused resolved_by", keyless: "id event about channel type note status action",
	},
	"moderation_actions": {stays: "actor target_key", keyless: "id name target_event channel reason"},

	"communities":     {keyless: "uuid name icon preferred given_id"},
	"hosts":           {keyless: "host"},
	"join_policies":   {keyless: "terms privacy"},
	"obeyed_commands": {keyless: "id"},
	"file_shares":     {keyless: "sha256 channel"},
	"file_links":      {keyless: "sha256 event"},
	"upgrades":        {keyless: "name"},
	"outdated_lists":  {keyless: "channel"},
	"loose_files":     {keyless: "sha256"},
}

type column struct{ table, name string }

func (c column) in(names string) bool { return slices.Contains(strings.Fields(names), c.name) }

func textColumns(t *testing.T, db *sql.DB) (all []column) {
	rows, err := db.QueryContext(t.Context(),
		`SELECT t.name, c.name FROM pragma_table_list t, pragma_table_info(t.name) c
		WHERE t.schema = 'main' AND t.type = 'table' AND t.name NOT GLOB 'sqlite_*' AND t.name <> 'goose_db_version'
		AND c.type NOT IN ('INTEGER', 'REAL')`)
	require.NoError(t, err)
	defer rows.Close()

	for rows.Next() {
		var c column
		require.NoError(t, rows.Scan(&c.table, &c.name))
		all = append(all, c)
	}
	require.NoError(t, rows.Err())
	return all
}

// holds looks for a key as hex and as bytes.
func (c column) holds(t *testing.T, db *sql.DB, key string) (found bool) {
	where := fmt.Sprintf(`(instr(%[1]q, ?1) OR instr(hex(%[1]q), upper(?1)))`, c.name)
	if c.table == "channel_members" {
		where += ` AND channel NOT IN (SELECT id FROM channels WHERE type = 'dm')`
	}

	query := fmt.Sprintf(`SELECT EXISTS (SELECT 1 FROM %q WHERE %s)`, c.table, where)
	require.NoError(t, db.QueryRowContext(t.Context(), query, key).Scan(&found))
	return found
}

func TestEveryColumnAnswersAKeyThatGoes(t *testing.T) {
	if OnPostgres() {
		t.Skip("the engines have one schema, and this reads SQLite's")
	}
	s := startWithAda(t)
	db, err := sql.Open("sqlite", filepath.Join(s.Dir, "skep.db"))
	require.NoError(t, err)
	defer db.Close()

	all, key := textColumns(t, db), s.ada.Public()
	s.Operate(func(tx *ingest.Tx) error { return tx.Invites.PutRequest(invite.Request{ID: "1", Key: key}) })
	require.NotEmpty(t, all)
	for _, c := range all {
		switch fate := schema[c.table]; {
		case c.in(fate.answered):
			require.True(t, c.holds(t, db, key), "give Ada something in %v", c)
		case !c.in(fate.stays) && !c.in(fate.keyless):
			t.Errorf("%v is new: if it holds a key, answer for that in Tx.answers; then list it in schema", c)
		}
	}

	s.depart(member.Departure{From: key, To: protocol.NewSigner().Public()})

	for _, c := range all {
		if !c.in(schema[c.table].stays) {
			require.False(t, c.holds(t, db, key), "%v still holds the key that went", c)
		}
	}
}
