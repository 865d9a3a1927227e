package backup_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/postgres/postgrestest"
)

// requireSignedBy requires that the relay's state is signed only by a key, and returns what it says.
func (m team) requireSignedBy(t *testing.T, skep *apptest.Skep, key string) (state []string) {
	t.Helper()
	client := skep.Wire().Connect(m.member())
	for _, kind := range []int{
		protocol.KindRoster, protocol.KindChannelMetadata, protocol.KindChannelAdmins,
		protocol.KindChannelMembers, protocol.KindRepositoryState,
	} {
		events := client.Query(F{"kinds": L{kind}})
		require.NotEmpty(t, events, "kind %d", kind)
		for _, e := range events {
			require.Equal(t, key, e.PubKey, "kind %d", kind)
			state = append(state, fmt.Sprint(kind, e.Tags))
		}
	}
	return state
}

func TestANewRelayKeySignsTheStateAnew(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	m := populate(t, skep)
	keyFile := must(os.ReadFile(filepath.Join(skep.Dir, "relay.key")))
	former := must(protocol.ParseSecret(strings.TrimSpace(string(keyFile))))
	state, snapshot := m.requireSignedBy(t, skep, m.RelayPubkey), must(api.TakeSnapshot.Call(ctx, skep, nil))

	m.RelayPubkey = must(api.RotateRelayKey.Call(ctx, skep, nil)).RelayPubkey
	require.NotEqual(t, former.Public(), m.RelayPubkey)
	require.NoFileExists(t, filepath.Join(skep.Dir, "relay.key"))
	require.ElementsMatch(t, state, m.requireSignedBy(t, skep, m.RelayPubkey))

	// A snapshot from before does not bring the old key back, even to an open relay.
	must(api.RestoreSnapshot.Call(ctx, skep, api.ByName{Name: snapshot.Name}))
	require.NoError(t, skep.Restart("open=true"))
	require.ElementsMatch(t, state, m.requireSignedBy(t, skep, m.RelayPubkey))
	require.False(t, skep.Wire().Dial().Auth(former).Accepted)

	dir := t.TempDir()
	must(restoreInto(t, dir, backUp(t, skep), passphrase, false))
	moved := m.startOn(t, dir)
	m.requireAtHome(t, moved)

	must(api.RotateRelayKey.Call(ctx, moved, nil))
	exported := unzipped(t, moved, api.WholeExport{Selection: api.Selection{Format: transfer.Zip}})
	require.Contains(t, string(must(fs.ReadFile(exported, "messages.csv"))), ",builds (automated),built,")

	require.NoError(t, os.WriteFile(filepath.Join(skep.Dir, "settings.yaml"), []byte("open: [\n"), 0o600))
	_, err := api.RotateRelayKey.Call(ctx, skep, nil)
	require.ErrorContains(t, err, "did not start again")
}

func TestANewHostKeyTakesThePlaceOfTheOld(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	m := populate(t, skep)
	wire := skep.Wire()
	former, other := wire.HostKey, wire.AddCommunity("other.test")
	agent := must(protocol.ParseSecret(must(api.AddAgent.Call(ctx, skep, api.NewAgent{
		Name: "Scout",
	})).Env["BUZZ_PRIVATE_KEY"]))
	snapshot := must(api.TakeSnapshot.Call(ctx, skep, nil))

	host := must(api.RotateHostKey.Call(ctx, skep, nil)).HostPubkey
	require.NoFileExists(t, filepath.Join(skep.Dir, "host.key"))

	requireTakenOver := func(skep *apptest.Skep) {
		t.Helper()
		status, wire := must(api.GetStatus.Call(ctx, skep, nil)), skep.Wire()
		require.Equal(t, []string{host, host}, []string{status.HostPubkey, status.OwnerPubkey})
		require.False(t, wire.Dial().Auth(former).Accepted)
		require.False(t, wire.At(other.Host).Dial().Auth(former).Accepted)
		require.Equal(t, http.StatusForbidden, wire.Claim(protocol.NewSigner(), m.InviteCode).Status)

		wire.Connect(agent, auth.Attest(former, agent.Public(), ""))
		require.True(t, must(api.ListAgents.Call(ctx, skep, nil))[0].Hosted)
	}
	requireTakenOver(skep)

	// A snapshot from before is also what a crash leaves: the key is recorded, and no more.
	must(api.RestoreSnapshot.Call(ctx, skep, api.ByName{Name: snapshot.Name}))
	requireTakenOver(skep)

	dir := t.TempDir()
	must(restoreInto(t, dir, backUp(t, skep), passphrase, false))
	moved := m.startOn(t, dir)
	requireTakenOver(moved)
	m.InviteCode = must(api.CreateInvite.Call(ctx, moved, api.NewInvite{Terms: invite.Terms{}})).Code
	m.requireAtHome(t, moved)

	require.NoError(t, skep.Restart("owner="+host))
	_, err := api.RotateHostKey.Call(ctx, skep, nil)
	require.ErrorContains(t, err, "names the host key")
}

func TestANewOwnerTakesOverFromALostKey(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	wire, lost, heir := skep.Wire(), protocol.NewSigner(), protocol.NewSigner()
	must(api.SetUp.Call(ctx, skep, api.Setup{Owner: lost.Public()}))
	channel := wire.Connect(lost).CreateChannel("private")

	require.Equal(t, heir.Public(), must(api.SetUp.Call(ctx, skep, api.Setup{
		Owner: protocol.Npub(heir.Public()),
	})).OwnerPubkey)
	require.NoError(t, api.RemoveMember.Do(ctx, skep, api.Removal{Key: lost.Public(), Heir: new(heir.Public())}))
	require.False(t, wire.Dial().Auth(lost).Accepted)
	owner := wire.Connect(heir)
	owner.Publish(protocol.KindAddMember, "", "p|"+protocol.NewSigner().Public(), "role|admin")
	owner.Publish(protocol.KindEditChannel, "", "h|"+channel, "name|inherited")
}

func TestOnPostgreSQLEachRefusalSaysWhy(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t, "database="+postgrestest.URL(t)), t.Context()
	_, err := skep.BackUp(ctx, filepath.Join(t.TempDir(), "skep.age"), passphrase)
	require.ErrorContains(t, err, "pg_dump")
	_, err = api.TakeSnapshot.Call(ctx, skep, nil)
	require.ErrorContains(t, err, "pg_dump")
	require.Equal(t, doctor.Note, finding(t, skep, "database").Severity)
}

func TestErasureTakesWhatAFormerRelayKeyPostedForThePerson(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	wire := skep.Wire()
	ada, bob := wire.Connect(wire.Member()), wire.Connect(wire.Member())
	h := "h|" + bob.CreateChannel("open")

	wire.Operate(func(tx *ingest.Tx) error {
		for text, owner := range map[string]*Client{"for Ada": ada, "for Bob": bob} {
			post := Draft(protocol.KindMessage, text, h, "p|"+owner.Key.Public())
			tx.Emit(act.Draft{Draft: post, Channel: h[2:]})
		}
		return nil
	})
	before := must(api.TakeSnapshot.Call(ctx, skep, nil))

	must(api.RotateRelayKey.Call(ctx, skep, nil))
	must(api.EraseMember.Call(ctx, skep, api.ByKey{Key: ada.Key.Public()}))
	require.Equal(t, []string{"for Bob"}, Contents(skep.Wire().Query(bob.Key, F{"kinds": L{protocol.KindMessage}})))

	var lines strings.Builder
	require.NoError(t, skep.Export(ctx, api.WholeExport{From: before.Name}, &lines))
	require.Contains(t, lines.String(), "for Bob")
	require.NotContains(t, lines.String(), "for Ada")
}
