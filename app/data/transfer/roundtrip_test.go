package transfer_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func openDM(c *Client, with *protocol.Signer) gjson.Result {
	return gjson.Parse(strings.TrimPrefix(c.Try(protocol.KindOpenDM, "", "p|"+with.Public()).Text, "response:"))
}

func TestEveryKeySeesTheSameAfterAMove(t *testing.T) {
	t.Parallel()
	from, to := Start(t), Start(t)
	ann, bob, eve := from.Admin(), from.Member(), from.Member()
	a, b := from.Connect(ann), from.Connect(bob)
	open, private, doomed := a.CreateChannel("open"), a.CreateChannel("private", bob), a.CreateChannel("open")
	dm := openDM(a, bob).Get("channel_id").Str

	a.Publish(0, `{"name":"Ann"}`)
	a.Publish(protocol.KindEditChannel, "", "h|"+open, "topic|bees")
	root := a.Publish(9, "root", "h|"+open)
	lost := b.Publish(9, "regretted", "h|"+open, "e|"+root.ID+"||reply")
	a.Publish(9, "orphan", "h|"+open, "e|"+root.ID+"||root", "e|"+lost.ID+"||reply")
	reply := b.Publish(9, "reply", "h|"+open, "e|"+root.ID+"||reply")
	a.Publish(9, "nested", "h|"+open, "e|"+root.ID+"||root", "e|"+reply.ID+"||reply")
	b.Publish(5, "", "e|"+lost.ID)
	secret := a.Publish(9, "salary draft", "h|"+private)
	a.Publish(protocol.KindEdit, "salary final", "h|"+private, "e|"+secret.ID)
	b.Publish(7, "👍", "e|"+secret.ID)
	b.Publish(9, "between us", "h|"+dm)
	b.Publish(protocol.KindHideDM, "", "h|"+dm)
	a.Publish(protocol.KindPersona, "unshared", "d|mine")
	a.Publish(protocol.KindGiftWrap, "sealed", "p|"+bob.Public())
	a.Publish(30617, "", "d|vault", "buzz-channel|"+private)
	a.Publish(1621, "an issue", "a|30617:"+ann.Public()+":vault")
	a.Publish(9, "gone with its channel", "h|"+doomed)
	a.Publish(protocol.KindDeleteChannel, "", "h|"+doomed)

	text := export(from)
	require.NotContains(t, text, "regretted")
	require.NotContains(t, text, "gone with its channel")
	lines := slices.Collect(strings.Lines(text))
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	report := load(to, from.RelayKey.Public(), strings.Join(lines, ""))
	require.Equal(t, len(lines), report.Imported+report.Known+len(report.Skipped))
	for _, skip := range report.Skipped {
		require.EqualValues(t, 30618, gjson.Get(lines[skip.Line-1], "kind").Int(), skip.Reason)
	}

	for _, key := range []*protocol.Signer{ann, bob, eve} {
		require.Equal(t, from.Standing(key).Role, to.Standing(key).Role)
		for _, filter := range []F{
			{"kinds": L{0, 7, 9, 1621, 30175, 30617, 40003, 40099}},
			{"kinds": L{1059, 44100}, "#p": L{key.Public()}},
			{"kinds": L{9}, "search": "final"},
			{"kinds": L{9}, "search": "draft"},
			{"kinds": L{9}, "#h": L{open}, "#e": L{root.ID}, "depth_limit": 1},
			{"kinds": L{9}, "#h": L{open}, "#e": L{root.ID}, "depth_limit": 9},
		} {
			require.Equal(t, IDs(from.Query(key, filter)), IDs(to.Query(key, filter)), filter)
		}
		lists := F{"kinds": L{39000, 39001, 39002, 41001}}
		require.ElementsMatch(t, tagsOf(from.Query(key, lists)), tagsOf(to.Query(key, lists)))
		require.Empty(t, to.Query(key, F{"kinds": L{13534, 39000, 39002}, "authors": L{from.RelayKey.Public()}}))
	}
	require.Len(t, to.Query(bob, F{"kinds": L{9}, "search": "final"}), 1)
	require.Equal(t, member.Admin, to.Standing(from.Owner).Role)
	require.Equal(t, member.Owner, to.Standing(to.Owner).Role)
	require.Equal(t, dm, to.Query(bob, F{"kinds": L{30622}, "#p": L{bob.Public()}})[0].Tag("h"))

	window := to.Query(eve, F{"kinds": L{9}, "#h": L{open}, "top_level": true, "include_summaries": true})
	require.Equal(t, []int{9, 39005, 39006}, Kinds(window))
	require.Equal(t, "[1,3]", gjson.Get(window[1].Content, "[reply_count,descendant_count]").Raw)

	outsider := to.Connect(eve)
	require.ElementsMatch(t, []string{"root", "orphan", "reply", "nested"},
		Contents(outsider.Query(F{"kinds": L{7, 9, 1621, 40003}})))
	require.False(t, outsider.Try(9, "let me in", "h|"+private).Accepted)
	again := to.Connect(ann)
	again.Publish(protocol.KindPutUser, "", "h|"+private, "p|"+eve.Public(), "role|admin")
	require.Equal(t, dm, openDM(again, bob).Get("channel_id").Str)
}

func TestARepositorysPrivateEventsStayPrivate(t *testing.T) {
	t.Parallel()
	from, to := Start(t), Start(t)
	ann, eve := from.Member(), from.Member()
	a := from.Connect(ann)
	private, open := a.CreateChannel("private"), a.CreateChannel("open")
	address := func(name string) string { return "a|30617:" + ann.Public() + ":" + name }
	announce := func(name string, tags ...string) {
		from.Clock.Advance(time.Second)
		a.Publish(30617, "", append(tags, "d|"+name)...)
	}

	announce("unbound", "buzz-channel|"+private)
	a.Publish(1621, "secret", address("unbound"))
	announce("unbound")

	announce("bound", "buzz-channel|"+private)
	deleted := a.Publish(1621, "deleted", address("bound"))
	a.Publish(1111, "secret", "E|"+deleted.ID)
	a.Publish(1632, "secret", "e|"+deleted.ID)
	a.Publish(1, "secret", "e|"+deleted.ID)
	a.Publish(5, "", "e|"+deleted.ID)

	announce("reused", "buzz-channel|"+private)
	a.Publish(1621, "secret", address("reused"))
	a.Publish(5, "", address("reused"))
	announce("reused", "buzz-channel|"+open)

	announce("public")
	a.Publish(1621, "for all", address("public"))

	move(from, to)
	work := F{"kinds": L{1, 1111, 1621, 1632, 30617}}
	for _, key := range []*protocol.Signer{ann, eve} {
		require.Equal(t, IDs(from.Query(key, work)), IDs(to.Query(key, work)))
	}
	require.Len(t, to.Query(ann, work), 10)
	to.Connect(ann).Publish(1621, "a later secret", address("unbound"))
	require.Equal(t, []string{"for all"}, Contents(to.Query(eve, F{"kinds": L{1, 1111, 1621, 1632}})))

	// Where the channel does not come along, neither do they.
	bare := Start(t)
	load(bare, "", export(from))
	require.Contains(t, export(bare), "for all")
	require.NotContains(t, export(bare), "secret")
}

func tagsOf(events []*protocol.Event) (tags []protocol.Tags) {
	for _, e := range events {
		tags = append(tags, e.Tags)
	}
	return tags
}

func TestImportingAgainChangesNothing(t *testing.T) {
	t.Parallel()
	from, to := Start(t), Start(t)
	ann, bob := from.Member(), from.Member()
	a := from.Connect(ann)
	private := a.CreateChannel("private", bob)
	message := a.Publish(9, "hello", "h|"+private)
	first := move(from, to)

	// What is done here afterwards stays done.
	to.Connect(ann).Publish(5, "", "e|"+message.ID)
	to.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(bob.Public()) })
	before := export(to)
	second := move(from, to)
	require.Zero(t, second.Imported)
	require.Equal(t, first.Imported+first.Known, second.Known)
	require.Equal(t, before, export(to))

	own := move(to, to)
	require.Zero(t, own.Imported)
	require.Empty(t, own.Skipped)
	require.Equal(t, before, export(to))
}

func TestALaterExportCatchesUp(t *testing.T) {
	t.Parallel()
	from, to := Start(t), Start(t)
	ann, bob, cy, local := from.Member(), from.Member(), from.Member(), to.Member()
	a := from.Connect(ann)
	private := a.CreateChannel("private", bob)
	own, rude := a.Publish(9, "typo", "h|"+private), from.Connect(bob).Publish(9, "rude", "h|"+private)
	early := export(from)
	move(from, to)
	removed := to.Connect(bob)
	removed.Subscribe("live", F{"#h": L{private}, "kinds": L{9}})

	from.Clock.Advance(time.Minute)
	a.Publish(5, "", "e|"+own.ID)
	from.Operate(func(tx *ingest.Tx) error { // a moderator who is not in the channel
		_, _, err := tx.AsHost(Draft(protocol.KindDeleteEvent, "", "h|"+private, "e|"+rude.ID))
		return err
	})
	a.Publish(protocol.KindRemoveUser, "", "h|"+private, "p|"+bob.Public())
	a.Publish(9, "news", "h|"+private)
	from.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(cy.Public()) })
	move(from, to)
	require.Zero(t, load(to, from.RelayKey.Public(), early).Imported)

	require.Equal(t, []string{"news"}, said(to.Connect(ann), private))
	require.Equal(t, "restricted: channel access revoked", removed.Take("CLOSED", "live")[2].Str)
	require.Empty(t, said(removed, private))
	require.Equal(t, member.None, to.Standing(cy).Role)
	require.Equal(t, member.Member, to.Standing(local).Role)
}

func TestAGuestStaysOne(t *testing.T) {
	t.Parallel()
	from, to := Start(t), Start(t)
	ann, guest := from.Connect(from.Member()), protocol.NewSigner()
	work, lobby := ann.CreateChannel("open"), ann.CreateChannel("open")
	from.Claim(guest, from.Invite(F{"guest": true, "channels": L{work}}))
	ann.Publish(9, "brief", "h|"+work)
	ann.Publish(9, "gossip", "h|"+lobby)
	move(from, to)
	require.Equal(t, []string{"brief"}, Contents(to.Connect(guest).Query(F{"kinds": L{9}})))

	from.Clock.Advance(time.Minute)
	from.Operate(func(tx *ingest.Tx) error { return tx.Roster().SetRole(guest.Public(), member.Member) })
	move(from, to)
	require.Equal(t, member.Member, to.Standing(guest).GivenRole())
}

func TestARelayMayKeepTheSourcesKey(t *testing.T) {
	t.Parallel()
	f, ann := newFile(), protocol.NewSigner()
	s := Start(t, func(cfg *relay.Config, _ string) { cfg.RelayKey = f.source })
	f.add(f.source, protocol.KindRoster, "", "member|"+ann.Public()+"|member")
	private := f.channel("private", ann)
	f.add(ann, 9, "hello", "h|"+private)
	require.Equal(t, 4, f.into(s).Imported)
	require.Equal(t, 4, f.into(s).Known)
	c := s.Connect(ann)
	require.Equal(t, []string{"hello"}, said(c, private))
	require.Equal(t, []int{13534, 39000}, slices.Sorted(slices.Values(Kinds(c.Query(F{"kinds": L{13534, 39000}})))))
}
