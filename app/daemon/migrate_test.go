package daemon_test

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/migrate"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
	"github.com/skep-relay/skep/storage/blob/s3test"
	"github.com/skep-relay/skep/storage/postgres"
	"github.com/skep-relay/skep/storage/postgres/postgrestest"
)

// migration copies a stopped Skep. Each flag is "name=value".
func migration(t *testing.T, skep *apptest.Skep, url string, flags ...string) migrate.Migration {
	given := map[string]string{}
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		given[name] = value
	}
	cfg, err := config.Load(config.Sources{Flags: given})
	require.NoError(t, err)
	return migrate.Migration{Dir: skep.Dir, Config: cfg, To: url, Progress: func(string, int64, int64) {}}
}

// hashes has each file of a closed data folder, but for the filler that each closing writes.
func hashes(t *testing.T, dir string) map[string][32]byte {
	all := map[string][32]byte{}
	for name, content := range FilesIn(t, dir) {
		all[name] = sha256.Sum256(content)
	}
	delete(all, "skep.reserve")
	return all
}

// team is a Skep that has been lived in.
type team struct {
	*apptest.Skep
	ada, bob                        *protocol.Signer
	open, private, root, code, file string
	hook                            api.Saved
}

func populate(t *testing.T) *team {
	k, ctx := &team{Skep: apptest.Start(t, "messages-per-min=1000")}, t.Context()
	wire := k.Wire()
	k.ada, k.bob, k.code = wire.Member(), wire.Member(), wire.Invite(F{"max_uses": 1})
	ada, bob := wire.Connect(k.ada), wire.Connect(k.bob)
	k.open, k.private = ada.CreateChannel("open", k.bob), ada.CreateChannel("private")
	ada.Publish(protocol.KindProfile, `{"name":"Ada"}`)
	ada.Publish(protocol.KindProfile, `{"name":"Ada L","about":"\u0000"}`)
	bob.Publish(protocol.KindOpenDM, "", "p|"+k.ada.Public())
	var said []*protocol.Event
	for i := range 12 {
		k.Clock.Advance(time.Duration(i%2) * time.Second)
		said = append(said, ada.Publish(protocol.KindMessage, fmt.Sprintf("deploy %d of the café 東京 🐝 \x00", i),
			"h|"+[]string{k.open, k.private}[i%2]))
	}
	k.root = said[0].ID
	bob.Publish(protocol.KindMessage, "the deploy failed", "h|"+k.open, "e|"+k.root+"||reply", "p|"+k.ada.Public())
	bob.Publish(protocol.KindReaction, "+", "h|"+k.open, "e|"+k.root)
	bob.Publish(protocol.KindReport, "", "e|"+k.root+"|spam", "p|"+k.ada.Public())
	require.NotEmpty(t, ada.Query(F{"kinds": L{9}, "search": "deploy"}), "which indexes what the next two change")
	ada.Publish(protocol.KindEdit, "rolled back", "h|"+k.open, "e|"+said[2].ID)
	ada.Publish(protocol.KindDeletion, "", "h|"+k.open, "e|"+said[4].ID)
	k.file = mediatest.Upload(wire, k.ada, mediatest.PNG(8, 8)).Get("sha256").Str

	_, err := api.AddBan.Call(ctx, k, api.NewRestriction{
		Key: wire.Member().Public(), Penalty: api.Penalty{Reason: "a\x00b\x01c"},
	})
	require.NoError(t, err)
	_, err = api.AddCommunity.Call(ctx, k, api.NewCommunity{Host: "other.test", Name: "Other"})
	require.NoError(t, err)
	k.hook, err = api.CreateWebhook.Call(ctx, k, api.NewWebhook{Name: "Deploys", Channel: "general"})
	require.NoError(t, err)
	k.callHook(t, 1)
	return k
}

// callHook calls the webhook, and waits until that is the nth of its runs to complete.
func (k *team) callHook(t *testing.T, n int) {
	require.Equal(t, http.StatusAccepted, k.Wire().CallSigned(k.hook.ID, k.hook.Secret).Status)
	require.Eventually(t, func() bool {
		runs, _ := api.ListRuns.Call(t.Context(), k, api.ByID{ID: k.hook.ID})
		return len(runs) == n && runs[0].Status == workflow.Completed
	}, Patience, 5*time.Millisecond)
}

// sample returns the answers to questions of members and of the operator, byte for byte.
func (k *team) sample(t *testing.T) map[string]string {
	answers, wire := map[string]string{}, k.Wire()
	for _, filter := range []F{
		{"kinds": L{0, 7, 9, 13534, 39000, 39001, 39002, 40003, 40099}},
		{"kinds": L{9}, "limit": 3, "authors": L{k.ada.Public()}},
		{"kinds": L{9}, "#p": L{k.ada.Public()}},
		{"ids": L{k.root}},
		{"kinds": L{9}, "#h": L{k.open}, "top_level": true, "include_aux": true},
		{"kinds": L{9}, "#h": L{k.open}, "#e": L{k.root}, "depth_limit": 5},
		{"kinds": L{9}, "search": "deploy"},
		{"kinds": L{9}, "search": `"the CAFÉ" 東京 -6`},
		{"kinds": L{9}, "search": "-deploy or 4"},
		{"kinds": L{9}, "search": "roll", "search_mode": "prefix"},
	} {
		for name, key := range map[string]*protocol.Signer{"ada": k.ada, "bob": k.bob} {
			reply := wire.Post(key, "/query", L{filter})
			require.Equal(t, http.StatusOK, reply.Status, reply.Body)
			require.NotEmpty(t, reply.Get("@this").Array(), filter)
			// The relay signs a window's bounds for each answer.
			answers[fmt.Sprint(name, filter)] = reply.Get(`#(kind!=39006)#`).Raw
		}
	}
	answers["count"] = wire.Post(k.bob, "/count", L{F{"kinds": L{9}}}).Body
	answers["file"], answers["thumbnail"] = mediatest.Read(wire, k.ada, k.file).Body, mediatest.Read(wire, k.ada,
		k.file+".thumb.jpg").Body
	require.Equal(t, string(mediatest.PNG(8, 8)), answers["file"])
	for _, path := range []string{
		"/audit?limit=100", "/audit/verification", "/bans", "/channels", "/communities", "/files?sort=newest&limit=10",
		"/invites", "/members", "/reports", "/workflows", "/workflows/" + k.hook.ID + "/runs",
	} {
		var reply json.RawMessage
		require.NoError(t, k.Do(t.Context(), http.MethodGet, path, nil, &reply), path)
		answers[path] = string(reply)
	}
	return answers
}

func TestMigratedDataAnswersAsBefore(t *testing.T) {
	t.Parallel()
	k, url := populate(t), postgrestest.URL(t)
	require.NoError(t, k.Restart(), "so that nobody is online")
	before := k.sample(t)
	m := migration(t, k.Skep, url)
	_, err := m.Run(t.Context())
	require.ErrorContains(t, err, "Skep is running")
	k.Stop()
	source := hashes(t, k.Dir)

	// The server hangs up halfway.
	admin := postgrestest.Connect(t, url)
	m.To += "&application_name=cut"
	m.Progress = func(step string, done, total int64) {
		if done == total/2 {
			_, _ = admin.Exec(t.Context(),
				`SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE application_name = 'cut'`)
		}
	}
	_, err = m.Run(t.Context())
	require.ErrorContains(t, err, "can be run again")
	keys, err := postgres.ReadKeys(t.Context(), url)
	require.NoError(t, err)
	_, err = postgres.Open(t.Context(), url, keys.Relay)
	require.ErrorIs(t, err, postgres.ErrHalfCopied)

	m = migration(t, k.Skep, url)
	for range 2 {
		done, err := m.Run(t.Context())
		require.NoError(t, err)
		require.Equal(t, L{int64(2), int64(1), 2, true},
			L{done.Rows["communities"], done.Rows["workflow_runs"], done.Files, done.AuditVerified})
	}
	require.Equal(t, source, hashes(t, k.Dir))

	require.NoError(t, os.Rename(filepath.Join(k.Dir, "skep.db"), filepath.Join(k.Dir, "old.db")))
	k.Clock.Advance(time.Second) // A token of the same second would be one that was used.
	require.NoError(t, k.Restart("database="+url))
	require.Equal(t, before, k.sample(t))

	k.callHook(t, 2)
	require.Equal(t, http.StatusOK, k.Wire().Claim(protocol.NewSigner(), k.code).Status)
	_, err = api.VerifyAudit.Call(t.Context(), k, api.AuditCheck{})
	require.NoError(t, err)
}

func TestMigrationTakesFilesToTheBucket(t *testing.T) {
	t.Parallel()
	bucket, url, skep := s3test.Start(t), postgrestest.URL(t), apptest.Start(t)
	wire, picture := skep.Wire(), mediatest.PNG(8, 8)
	mediatest.Upload(wire, wire.Owner, picture)
	skep.Stop()
	flags := []string{
		"s3=" + bucket.URL + "/team", "s3-access-key=" + bucket.AccessKey, "s3-secret-key=" + bucket.SecretKey,
	}

	_, err := migration(t, skep, url, append(flags, "s3-secret-key=wrong")...).Run(t.Context())
	require.ErrorContains(t, err, "nothing was copied")
	for range 2 {
		done, err := migration(t, skep, url, flags...).Run(t.Context())
		require.NoError(t, err)
		require.Equal(t, 2, done.Files)
	}
	require.NoError(t, os.RemoveAll(filepath.Join(skep.Dir, datadir.FilesFolder)))
	require.NoError(t, skep.Restart(append(flags, "database="+url)...))
	wire = skep.Wire()
	reader := wire.Member()
	require.Equal(t, string(picture), mediatest.Read(wire, reader, mediatest.Hash(picture)).Body)
	require.Equal(t, http.StatusOK, mediatest.Read(wire, reader, mediatest.Hash(picture)+".thumb.jpg").Status)
}

func TestMigrationStopsAtABrokenAuditLog(t *testing.T) {
	t.Parallel()
	skep, url := apptest.Start(t), postgrestest.URL(t)
	skep.Wire().Member()
	skep.Stop()
	file, err := sql.Open("sqlite", filepath.Join(skep.Dir, "skep.db"))
	require.NoError(t, err)
	_, err = file.ExecContext(t.Context(), `UPDATE audit_log SET detail = 'altered' WHERE seq = 1`)
	require.NoError(t, err)
	require.NoError(t, file.Close())

	m := migration(t, skep, url)
	_, err = m.Run(t.Context())
	require.ErrorContains(t, err, "entry 1 is missing or does not match")
	require.ErrorIs(t, skep.Restart("database="+url), postgres.ErrHalfCopied)
	skep.Stop()
	m.AllowBrokenAudit = true
	done, err := m.Run(t.Context())
	require.NoError(t, err)
	require.False(t, done.AuditVerified)
	require.NoError(t, skep.Restart("database="+url))
}
