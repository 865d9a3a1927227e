package backup_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

// marker is in all that Ada writes. The search index stores a word without the letters that it
// shares with the one before, so only its end is looked for.
const (
	markerEnd = "xqzvjkw"
	marker    = "zz" + markerEnd
)

// holders returns the files in a data folder that have the marker, or one of some hashes in their name.
func holders(t *testing.T, dir string, hashes ...string) (names []string) {
	for name, content := range FilesIn(t, dir) {
		named := slices.ContainsFunc(hashes, func(hash string) bool { return strings.Contains(name, hash) })
		if named || bytes.Contains(content, []byte(markerEnd)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

type traces struct {
	ada, bob    *protocol.Signer
	h           string
	root, reply *protocol.Event
	picture     string
}

// leaveTraces has Ada, under two keys, leave the marker wherever a member can.
func leaveTraces(t *testing.T, skep *apptest.Skep) traces {
	s := skep.Wire()
	lost, key, bobs := s.Member(), protocol.NewSigner(), s.Member()
	bob := s.Connect(bobs)
	id := bob.CreateChannel("open")
	h := "h|" + id

	s.Connect(lost).Publish(protocol.KindMessage, "by the lost key "+marker, h)
	s.Operate(func(tx *ingest.Tx) error {
		return tx.Roster().Depart(member.Departure{From: lost.Public(), To: key.Public()})
	})
	ada := s.Connect(key)

	const echo = `{name: Echo, trigger: {on: message_posted, filter: 'str_contains(trigger_text, "root")'}, steps: [
		{id: say, action: send_message, text: "heard {{trigger.text}}"},
		{id: ask, action: request_approval, from: any, message: "{{trigger.text}}?"}]}`
	bob.Publish(protocol.KindWorkflow, echo, h, "d|11111111-1111-4111-8111-111111111111")
	own := "h|" + ada.CreateChannel("private")
	ada.Publish(protocol.KindWorkflow,
		"{name: Mine, trigger: {on: message_posted}, steps: [{id: say, action: send_message, text: "+marker+"}]}",
		own, "d|22222222-2222-4222-8222-222222222222")
	ada.Publish(protocol.KindMessage, "private "+marker, own)

	ada.Publish(protocol.KindProfile, fmt.Sprintf(`{"name":%q,"nip05":"%[1]s@localhost"}`, marker))
	root := ada.Publish(protocol.KindMessage, "root "+marker, h)
	reply := bob.Publish(protocol.KindMessage, "an answer", h, "e|"+root.ID+"||reply")
	ada.Publish(protocol.KindEdit, "edited "+marker, h, "e|"+root.ID)
	ada.Publish(protocol.KindReaction, marker, "e|"+reply.ID)
	ada.Publish(protocol.KindReport, marker, "p|"+bobs.Public()+"|spam")
	ada.Publish(protocol.KindMessage, strings.Repeat("long "+marker+" ", 2000), h)
	ada.Publish(protocol.KindDeletion, "", "e|"+ada.Publish(protocol.KindArticle, marker, "d|"+marker).ID)
	bob.Publish(protocol.KindGiftWrap, marker, "p|"+key.Public())

	ada.Publish(protocol.KindOpenDM, "", "p|"+bobs.Public())
	dm := ada.Query(F{"kinds": []int{protocol.KindDMCreated}, "#p": []string{key.Public()}})[0].Tag("d")
	ada.Publish(protocol.KindMessage, "direct "+marker, "h|"+dm)

	picture := mediatest.PNG(600, 600)
	link := mediatest.Upload(s, key, picture).Get("url").Str
	ada.Publish(protocol.KindMessage, link, h)
	bob.Publish(protocol.KindMessage, "look: "+link, h)
	mediatest.Upload(s, key, []byte("never posted "+marker))

	s.Operate(func(tx *ingest.Tx) error {
		for n := range 300 {
			author, text := key, marker
			if n%3 == 0 {
				author, text = bobs, "other"
			}

			draft := Draft(protocol.KindMessage, strings.Repeat(text+" ", n)+fmt.Sprint(n), h)
			if _, err := tx.Handle(s.Sign(author, draft)); err != nil {
				return err
			}
		}
		return tx.Invites.PutRequest(invite.Request{ID: "1", Key: key.Public(), Name: marker})
	})

	require.Eventually(t, func() bool {
		asked := bob.Query(F{"kinds": []int{protocol.KindApprovalRequested}, "#h": []string{id}})
		return len(asked) == 1 && len(ada.Query(F{"kinds": []int{protocol.KindRunCompleted}})) == 1
	}, apptest.Patience, 100*time.Millisecond)
	require.NotEmpty(t, bob.Query(F{"kinds": []int{protocol.KindMessage}, "search": marker}))

	return traces{key, bobs, id, root, reply, mediatest.Hash(picture)}
}

// requireGone looks at all that is not a copy.
func (tr traces) requireGone(t *testing.T, skep *apptest.Skep) {
	t.Helper()
	for _, name := range holders(t, skep.Dir, tr.picture) {
		require.Regexp(t, `^(snapshots|set-aside)/`, name)
	}

	s := skep.Wire()
	bob := s.Connect(tr.bob)
	require.False(t, enters(skep, tr.ada))
	require.Equal(t, http.StatusNotFound, mediatest.Read(s, tr.bob, tr.picture).Status)
	require.Len(t, bob.Query(F{"kinds": []int{protocol.KindMessage}, "search": "other", "limit": 500}), 99)

	thread := bob.Query(F{"kinds": []int{protocol.KindMessage, protocol.KindDeleteEvent}, "#e": []string{tr.root.ID}})
	require.ElementsMatch(t, []int{protocol.KindMessage, protocol.KindDeleteEvent}, Kinds(thread))

	outcomes := must(api.Import.Call(t.Context(), skep, ingest.Import{Events: []*protocol.Event{
		tr.root, s.Sign(tr.ada, Draft(protocol.KindNote, "from an old export")),
	}}))
	require.True(t, outcomes[0].Known)
	require.Contains(t, outcomes[1].Skipped, "erased")
}

func TestErasureLeavesNoByteAndOutlastsGoingBack(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	tr := leaveTraces(t, skep)
	key := api.ByKey{Key: tr.ada.Public()}

	said := must(api.EraseMember.Consequences(t.Context(), skep, key))
	require.Contains(t, said[0], "206 messages in channels and DMs, 1 reaction, 2 files")
	require.Contains(t, strings.Join(said, " "), `The workflow "Mine" will be deleted`)

	require.NoError(t, skep.Do(t.Context(), http.MethodPost, "/snapshots", nil, nil))
	snapshot, archive := snapshots(t, skep)[0], backUp(t, skep)
	require.Greater(t, len(holders(t, skep.Dir, tr.picture)), 4)

	erased := must(api.EraseMember.Call(t.Context(), skep, key))
	require.Equal(t, []string{snapshot.Name}, erased.Snapshots)
	require.Equal(t, []string{"snapshots/" + snapshot.Name + ".db"}, holders(t, skep.Dir, tr.picture))
	tr.requireGone(t, skep)

	exported := unzipped(t, skep, api.WholeExport{From: snapshot.Name, Selection: api.Selection{Format: transfer.Zip}})
	require.Empty(t, must(fs.Glob(exported, "files/*")))
	for _, name := range []string{"events.jsonl", "messages.csv"} {
		text := string(must(fs.ReadFile(exported, name)))
		require.Contains(t, text, "an answer")
		require.Zero(t, strings.Count(text, marker), name)
	}

	require.NoError(t, skep.Do(t.Context(), http.MethodPost, "/snapshots/"+snapshot.Name+"/restore", nil, nil))
	tr.requireGone(t, skep)

	skep.Stop()
	must(restoreInto(t, skep.Dir, archive, passphrase, true))
	require.NoError(t, skep.Restart())
	tr.requireGone(t, skep)
}

func TestADeletedMessageLeavesNoByteAndAnErasureGoesOnAfterAStop(t *testing.T) {
	t.Parallel()
	skep := apptest.Start(t)
	require.NoError(t, skep.Do(t.Context(), http.MethodPost, "/snapshots", nil, nil)) // or the restart takes one

	key := skep.Wire().Member()
	ada := skep.Wire().Connect(key)
	h := "h|" + ada.CreateChannel("private")
	leaked := ada.Publish(protocol.KindMessage, marker, h)
	require.Len(t, ada.Query(F{"kinds": []int{protocol.KindMessage}, "search": marker}), 1)

	link := api.ByMessage{Message: " " + skep.HTTPURL + "/chat/#/x?message=" + strings.ToUpper(leaked.ID)}
	require.NoError(t, api.DeleteMessage.Do(t.Context(), skep, link))
	require.Empty(t, holders(t, skep.Dir))

	damaged := ada.Publish(protocol.KindMessage, "and yet again "+marker, h)
	ada.Publish(protocol.KindMessage, "again "+marker, h)
	require.NoError(t, alter(t, skep, flip(damaged)))

	require.True(t, skep.Wire().Connect(key).Try(protocol.KindVanish, "", "relay|"+skep.URL).Accepted)
	skep.Stop()

	require.NoError(t, skep.Restart())
	require.Eventually(t, func() bool { return len(holders(t, skep.Dir)) == 0 }, apptest.Patience, 50*time.Millisecond)
}

func TestAnErasedAgentsProfileIsInNoFileOfAccess(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	agent := must(api.AddAgent.Call(ctx, skep, api.NewAgent{Name: marker}))
	before := api.ByName{Name: must(api.TakeSnapshot.Call(ctx, skep, nil)).Name}
	rekeyed := must(api.RekeyAgent.Call(ctx, skep, api.AgentRekey{Key: agent.Pubkey}))
	must(api.RestoreSnapshot.Call(ctx, skep, before))

	must(api.EraseMember.Call(ctx, skep, api.ByKey{Key: rekeyed.Pubkey}))
	skep.Stop()
	require.Empty(t, holders(t, filepath.Join(skep.Dir, "access")))
}
