package backup_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/gittest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

const passphrase = "crème brûlée 100%"

func TestMain(m *testing.M) {
	backup.WorkFactor = 4
	m.Run()
}

// team is what a relay's users hold, and expect to go on working. Fixtures keep it as JSON.
type team struct {
	At           int64  `json:"at"`
	RelayPubkey  string `json:"relay_pubkey"`
	MemberSecret string `json:"member_secret"`
	Channel      string `json:"channel"`
	Message      string `json:"message"`
	InviteCode   string `json:"invite_code"`
	HookID       string `json:"hook_id"`
	HookSecret   string `json:"hook_secret"`
	File         string `json:"file"`
	Repository   string `json:"repository"`
	Commit       string `json:"commit"`

	Everything *everything `json:"everything,omitempty"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// populate gives a Skep one of each thing that it keeps.
func populate(t *testing.T, skep *apptest.Skep) team {
	ctx, wire := t.Context(), skep.Wire()
	member := wire.Member()
	client := wire.Connect(member)
	m := team{At: skep.Clock.Now().Unix(), MemberSecret: member.Secret(), Channel: client.CreateChannel("private")}
	m.RelayPubkey = must(api.SetUp.Call(ctx, skep, api.Setup{Name: "Apiary"})).RelayPubkey
	m.Message = client.Publish(protocol.KindMessage, "the swarm has landed", "h|"+m.Channel).ID
	m.InviteCode = must(api.CreateInvite.Call(ctx, skep, api.NewInvite{Terms: invite.Terms{}})).Code
	hook := must(api.CreateWebhook.Call(ctx, skep, api.NewWebhook{Name: "builds", Channel: m.Channel}))
	m.HookID, m.HookSecret = hook.ID, hook.Secret
	m.File = mediatest.Upload(wire, member, mediatest.PNG(8, 8)).Get("sha256").Str
	repo := must(api.CreateRepository.Call(ctx, skep, api.NewRepository{Name: "site", Channel: m.Channel}))
	m.Repository = strings.TrimPrefix(repo.CloneURL, skep.HTTPURL)
	git := m.git(t, wire).Init(wire.URL(m.Repository))
	m.Commit = git.Commit(10)
	git.Run("push", "origin", "main")
	must(api.ChangeSettings.Call(ctx, skep, map[string]any{"file-quota-mb": 7}))
	return m
}

func (m team) member() *protocol.Signer { return must(protocol.ParseSecret(m.MemberSecret)) }

func (m team) git(t *testing.T, wire *Server) *gittest.Client {
	token := wire.Sign(m.member(), auth.Token(http.MethodGet, wire.URL(m.Repository), nil))
	return gittest.NewClient(t, "-c", "http.extraHeader=Authorization: "+auth.Header(token))
}

// requireAtHome uses each thing that populate made.
func (m team) requireAtHome(t *testing.T, skep *apptest.Skep) {
	t.Helper()
	ctx, wire := t.Context(), skep.Wire()
	status := must(api.GetStatus.Call(ctx, skep, nil))
	require.Equal(t, []string{"Apiary", m.RelayPubkey}, []string{status.Name, status.RelayPubkey})
	require.EqualValues(t, 7_000_000, *must(api.GetFileUsage.Call(ctx, skep, nil)).QuotaBytes)

	client := wire.Connect(m.member())
	require.Equal(t, []string{m.Message}, IDs(client.Query(F{"kinds": L{9}, "#h": L{m.Channel}, "search": "swarm"})))

	guest := protocol.NewSigner()
	require.False(t, wire.Dial().Auth(guest).Accepted)
	require.Equal(t, http.StatusOK, wire.Claim(guest, m.InviteCode).Status)
	require.Empty(t, wire.Connect(guest).Query(F{"kinds": L{9}}), "the channel is still private")

	guess := wire.Post(nil, "/hooks/"+m.HookID+"?secret=guess", F{"text": "no"})
	require.Equal(t, http.StatusUnauthorized, guess.Status)
	client.Subscribe("hook", F{"kinds": L{9}, "#h": L{m.Channel}, "limit": 0})
	require.Less(t, wire.Post(nil, "/hooks/"+m.HookID+"?secret="+m.HookSecret, F{"text": "built"}).Status, 300)
	require.Equal(t, "built", client.Take("EVENT", "hook")[2].Get("content").Str)

	require.Equal(t, m.File, mediatest.Hash([]byte(mediatest.Read(wire, m.member(), m.File).Body)))

	git := m.git(t, wire)
	git.Run("clone", "--template=", wire.URL(m.Repository), ".")
	require.Equal(t, m.Commit, git.Run("rev-parse", "HEAD"))
	git.Commit(10)
	git.Run("push", "origin", "main")

	require.Positive(t, must(api.VerifyAudit.Call(ctx, skep, api.AuditCheck{})).Entries)
	for _, check := range []string{"database", "files", "repositories"} {
		require.Equal(t, doctor.Fine, finding(t, skep, check).Severity, check)
	}
}

// finding returns the doctor's worst finding of a check.
func finding(t *testing.T, skep *apptest.Skep, check string) doctor.Finding {
	t.Helper()
	for _, f := range must(api.RunDoctor.Call(t.Context(), skep, nil)) {
		if f.Check == check {
			return f
		}
	}
	require.FailNow(t, "the doctor has no finding of "+check)
	return doctor.Finding{}
}

func backUp(t *testing.T, skep *apptest.Skep) string {
	return must(skep.BackUp(t.Context(), filepath.Join(t.TempDir(), "skep.age"), passphrase)).Path
}

// restoreInto restores as the command line does where no Skep runs.
func restoreInto(
	t *testing.T, dir, archive string, passphrase backup.Passphrase, replace bool,
) (daemon.Restored, error) {
	cfg := must(config.Load(config.Sources{Flags: map[string]string{"key-store": "file"}}))
	operator := client.ConnectToRestore(t.Context(), daemon.Options{Dir: dir, Config: cfg, Log: t.Output()})
	defer func() { require.NoError(t, operator.Close()) }()
	return operator.Restore(t.Context(), archive, passphrase, replace)
}

// startOn runs a Skep on a folder that exists, at the time when its team was made.
func (m team) startOn(t *testing.T, dir string) *apptest.Skep {
	return apptest.StartOn(t, dir, clockwork.NewFakeClockAt(time.Unix(m.At+60, 0)))
}

// contentsOf maps each file of a data folder to its hash, but for those that opening it changes.
func contentsOf(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	for name, content := range FilesIn(t, dir) {
		files[name] = mediatest.Hash(content)
	}
	delete(files, "skep.reserve")
	return files
}
