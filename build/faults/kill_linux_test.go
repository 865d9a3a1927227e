package faults

import (
	"crypto/rand"
	mathrand "math/rand/v2"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

// maxUses is how many keys each invite admits. More than that race for it.
const maxUses = 2

func TestNothingAcknowledgedIsLostToAKill(t *testing.T) {
	t.Parallel()
	killUnderLoad(t, 3)
}

func TestNothingAcknowledgedIsLostToManyKills(t *testing.T) {
	slow(t)
	t.Parallel()
	killUnderLoad(t, 200)
}

func killUnderLoad(t *testing.T, kills int) {
	random := mathrand.New(mathrand.NewPCG(1, 2))
	p := prepare(t, t.TempDir(), noRateLimits...)
	s := p.serve(t)

	var rounds []*round
	for i := range kills {
		r := &round{hook: s.newHook(say("{{trigger.text}}")), acknowledged: map[string][]string{}}
		r.run(s, time.Duration(random.IntN(300))*time.Millisecond)
		if i%4 == 1 { // and once more, while it starts and recovers
			p.launch(t)
			time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
			p.kill(t)
		}
		s = p.serve(t)
		r.verify(s)
		rounds = append(rounds, r)
	}

	totals := map[string]int{}
	for _, r := range rounds {
		r.verify(s) // No later crash has undone it.
		for what, names := range r.acknowledged {
			totals[what] += len(names)
		}
	}
	requireUsesAddUp(s)
	s.requireIntact()
	t.Logf("%d rounds; acknowledged, and found: %v", len(rounds), totals)
}

// round is the load before one kill.
type round struct {
	hook hook
	code atomic.Pointer[string] // of the invite that is being raced for

	mu           sync.Mutex
	acknowledged map[string][]string // ids, keys, texts and hashes, by what they are of
}

func (r *round) note(what, name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.acknowledged[what] = append(r.acknowledged[what], name)
}

// run loads the program, and kills it a while after each kind of write has first been acknowledged.
func (r *round) run(s *skep, while time.Duration) {
	r.code.Store(new(s.Invite(F{"max_uses": maxUses})))
	test := &untilKilled{TB: s.T}
	var clients sync.WaitGroup
	works := []func(*skep){r.stream, r.stream, r.post, r.claim, r.claim, r.claim, r.deliver, r.upload, r.read}
	for _, work := range works {
		clients.Go(func() {
			for view := s.in(test); ; {
				work(view)
			}
		})
	}

	s.await("each kind of write is under way", func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		return len(r.acknowledged) == 4 && len(r.acknowledged["claims"]) > maxUses || s.T.Failed()
	})
	time.Sleep(while)
	test.killed.Store(true)
	s.kill(s.T)
	clients.Wait()
}

// untilKilled is a test as a client sees it: once the program is killed, a failure only ends that client.
type untilKilled struct {
	testing.TB
	killed atomic.Bool
}

func (d *untilKilled) Errorf(format string, args ...any) {
	if !d.killed.Load() {
		d.TB.Errorf(format, args...)
	}
}

func (d *untilKilled) FailNow() { runtime.Goexit() }

func (r *round) message(s *skep) *protocol.Event {
	return s.Sign(s.Owner, Draft(protocol.KindMessageV2, rand.Text(), "h|"+r.hook.channel))
}

// stream keeps several events in flight on one socket.
func (r *round) stream(s *skep) {
	const ahead = 4
	var sent []string
	for c := s.Connect(s.Owner); ; {
		e := r.message(s)
		c.Send("EVENT", e)
		sent = append(sent, e.ID)
		if len(sent) == ahead {
			require.Equal(s.T, Accepted, c.OK(sent[0]))
			r.note("events", sent[0])
			sent = sent[1:]
		}
	}
}

func (r *round) post(s *skep) {
	e := r.message(s)
	require.True(s.T, s.Post(s.Owner, "/events", e).Get("accepted").Bool())
	r.note("events", e.ID)
}

func (r *round) claim(s *skep) {
	key, code := protocol.NewSigner(), r.code.Load()
	reply := s.Claim(key, *code)
	if reply.Status == http.StatusOK {
		r.note("claims", key.Public())
		return
	}
	require.Equal(s.T, Refused{Status: http.StatusForbidden, Text: "invite_exhausted"}, reply.Refusal())
	r.code.CompareAndSwap(code, new(s.Invite(F{"max_uses": maxUses})))
}

func (r *round) deliver(s *skep) {
	text := rand.Text()
	require.Equal(s.T, http.StatusAccepted, s.call(r.hook, F{"text": text}).Status)
	r.note("deliveries", text)
}

func (r *round) upload(s *skep) {
	file := []byte("a note: " + rand.Text())
	mediatest.Upload(s.Server, s.Owner, file)
	r.note("files", mediatest.Hash(file))
}

func (r *round) read(s *skep) {
	s.Query(s.Owner, F{"kinds": L{protocol.KindMessageV2}, "limit": 10})
}

func (r *round) verify(s *skep) {
	for ids := range slices.Chunk(r.acknowledged["events"], protocol.MaxLimit) {
		require.ElementsMatch(s.T, ids, IDs(s.Query(s.Owner, F{"ids": ids})))
	}
	roster := s.Query(s.Owner, F{"kinds": L{protocol.KindRoster}})[0]
	require.Subset(s.T, roster.Values("member"), r.acknowledged["claims"])
	for _, hash := range r.acknowledged["files"] {
		require.Equal(s.T, hash, mediatest.Hash([]byte(mediatest.Read(s.Server, s.Owner, hash).Body)))
	}
	posts := slices.Sorted(slices.Values(s.posts(r.hook)))
	require.Subset(s.T, posts, r.acknowledged["deliveries"])
	require.Equal(s.T, posts, slices.Compact(slices.Clone(posts)), "each delivery is posted once")
}

// requireUsesAddUp holds for claims that were cut off too: each used the invite and made a
// member, or did neither.
func requireUsesAddUp(s *skep) {
	invites, err := api.ListInvites.Call(s.T.Context(), s.operator, nil)
	require.NoError(s.T, err)
	members, err := api.ListMembers.Call(s.T.Context(), s.operator, nil)
	require.NoError(s.T, err)
	var used, joined []string
	for _, invite := range invites {
		require.LessOrEqual(s.T, invite.Uses, maxUses)
		require.Len(s.T, invite.Joined, invite.Uses)
		for _, who := range invite.Joined {
			used = append(used, who.Pubkey)
		}
	}
	for _, m := range members {
		if m.Role == "member" {
			joined = append(joined, m.Pubkey)
		}
	}
	require.ElementsMatch(s.T, used, joined)
}
