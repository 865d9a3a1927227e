package runner_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/app/member/runner"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// scene is an agent in a channel with its owner.
type scene struct {
	*Server
	owner  *protocol.Signer
	agent  *client.Client
	room   string
	cursor string

	heard   []client.Conversation
	told    []string
	thought func() // runs in the middle of each answer
}

func newScene(t *testing.T) *scene {
	s := &scene{Server: Start(t), cursor: filepath.Join(t.TempDir(), "cursor"), thought: func() {}}
	address, err := community.ParseAddress(s.URL(""))
	require.NoError(t, err)

	key := s.Member()
	s.owner = s.Member()
	identity := client.Identity{Relay: address, Key: key, Tag: auth.Attest(s.owner, key.Public(), "")}
	s.agent = client.New(identity, s.Clock)
	s.room = s.Connect(s.owner).CreateChannel("open", key)

	inbox, err := s.agent.OpenInbox(t.Context(), client.Following{SkipOwn: true, Edits: true}, s.cursor)
	require.NoError(t, err)
	require.NoError(t, inbox.Close())
	return s
}

// call mentions the agent, in a message that is dated some time ago.
func (s *scene) call(by *protocol.Signer, text string, age time.Duration, tags ...string) string {
	tags = append(tags, "h|"+s.room, "p|"+s.agent.Key.Public(), "nonce|"+rand.Text())
	e := by.Sign(Draft(protocol.KindMessage, text, tags...), s.Clock.Now().Add(-age))
	require.True(s.T, s.Post(by, "/events", e).Get("accepted").Bool())
	return e.ID
}

// run is one life of the agent's process, which ends at once when it tells of something. Since closing an
// inbox writes nothing, that leaves what a kill would.
func (s *scene) run(until string) {
	s.T.Helper()
	ctx, kill := context.WithTimeout(s.T.Context(), Patience)
	defer kill()

	inbox, err := s.agent.OpenInbox(ctx, client.Following{SkipOwn: true, Edits: true}, s.cursor)
	require.NoError(s.T, err)
	defer inbox.Close()

	s.told = nil
	agent := runner.Runner{
		Client: s.agent, Inbox: inbox, MaxTurns: 2,
		Tell: func(format string, args ...any) {
			s.told = append(s.told, fmt.Sprintf(format, args...))
			if strings.Contains(s.told[len(s.told)-1], until) {
				kill()
			}
		},
		Think: func(_ context.Context, c client.Conversation) (string, error) {
			s.heard = append(s.heard, c)
			s.thought()
			if until == "thinking" {
				kill()
			}
			if c.Content == "end" {
				return "", nil
			}
			return "re: " + c.Content, nil
		},
	}
	require.ErrorIs(s.T, agent.Run(ctx), context.Canceled, "%q", s.told)
}

// finish runs the agent until it has dealt with all that was said, and returns all its answers ever.
func (s *scene) finish() []string {
	s.T.Helper()
	s.call(s.owner, "end", 0)
	s.run("printed nothing")
	s.heard = s.heard[:len(s.heard)-1]

	answers := Contents(s.Query(s.owner, F{"kinds": L{9}, "authors": L{s.agent.Key.Public()}, "accepted_order": true}))
	slices.Reverse(answers)
	return answers
}

func (s *scene) pause(paused bool) {
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().SetPaused(s.agent.Key.Public(), paused) })
}

func TestEachMentionIsAnsweredOnceWhereverACrashFalls(t *testing.T) {
	for _, downtime := range []time.Duration{0, 3 * time.Hour} {
		s := newScene(t)
		s.call(s.owner, "first", 0)
		s.run("thinking")

		// The answer is signed, and the relay does not have it.
		s.pause(true)
		s.run("Waiting")
		s.pause(false)
		s.Clock.Advance(downtime)
		require.Equal(t, []string{"re: first"}, s.finish())
		require.Len(t, s.heard, 2, "the command does not run again for an answer that it gave")

		// The relay has it, and the cursor does not say so yet.
		s.call(s.owner, "second", 0)
		s.pause(true)
		s.run("Waiting")
		unsent, err := os.ReadFile(s.cursor)
		require.NoError(t, err)
		s.pause(false)
		s.finish()
		require.NoError(t, os.WriteFile(s.cursor, unsent, 0o600))
		s.call(s.owner, "dated before all the others", 14*time.Minute)
		s.Clock.Advance(downtime)

		s.call(s.Member(), "marks the end", 0)
		s.run("does not respond to")
		require.Equal(t, []string{"re: first", "re: second", "re: dated before all the others"}, s.finish())
	}
}

func TestTheCommandGetsTheThreadAsItReadsNowWhileTheAgentTypes(t *testing.T) {
	s := newScene(t)
	owner := s.Connect(s.owner)
	root := owner.Publish(protocol.KindMessage, "the topic", "h|"+s.room)
	owner.Publish(protocol.KindMessage, "elsewhere", "h|"+s.room)
	owner.Publish(protocol.KindMessage, "a detail", "h|"+s.room, "e|"+root.ID+"||reply")
	asked := s.call(s.owner, "wel?", 0, "e|"+root.ID+"||reply")
	owner.Publish(protocol.KindEdit, "well?", "h|"+s.room, "e|"+asked)
	owner.Publish(protocol.KindDeletion, "", "h|"+s.room, "e|"+s.call(s.owner, "never mind", 0))
	s.call(s.owner, "by a slow clock", time.Minute, "e|"+root.ID+"||reply")

	owner.Subscribe("typing", F{"kinds": L{protocol.KindTyping}, "#h": L{s.room}})
	s.thought = func() { owner.Take("EVENT", "typing") }
	require.Equal(t, []string{"re: by a slow clock", "re: well?"}, s.finish())

	var read []string
	for _, conversation := range s.heard {
		for _, m := range append(conversation.Earlier, conversation.Message) {
			read = append(read, m.Content)
		}
	}
	want := []string{"the topic", "by a slow clock", "the topic", "by a slow clock", "a detail", "well?"}
	require.Equal(t, want, read)
}

func TestAMentionThatAnEditAddsIsAnsweredOnce(t *testing.T) {
	s := newScene(t)
	owner := s.Connect(s.owner)
	edit := func(id, text string) {
		s.Clock.Advance(time.Second)
		owner.Publish(protocol.KindEdit, text, "h|"+s.room, "e|"+id, "p|"+s.agent.Key.Public())
	}

	forgot := owner.Publish(protocol.KindMessage, "anyone?", "h|"+s.room).ID
	edit(forgot, "you")

	// The answer waits in the cursor file until it is too old to send.
	s.pause(true)
	s.run("Waiting")
	s.pause(false)
	s.Clock.Advance(time.Hour)
	require.Equal(t, []string{"re: you"}, s.finish())

	edit(forgot, "you, please")
	edit(s.call(s.owner, "tpyo", 0), "typo")
	s.Clock.Advance(time.Second)
	require.Equal(t, []string{"re: you", "re: typo"}, s.finish())
}

func TestItRespondsOnlyToItsAudienceAndToAgentsOnlyForSoManyTurns(t *testing.T) {
	s := newScene(t)
	sibling, impostor := s.Member(), s.Member()
	tag := auth.Attest(s.owner, sibling.Public(), "")
	for _, key := range []*protocol.Signer{sibling, impostor} {
		profile := s.Sign(key, client.Identity{Tag: tag}.Profile("twin"))
		require.True(t, s.Post(key, "/events", profile).Get("accepted").Bool())
	}

	s.call(impostor, "with another's tag", 0)
	s.run("does not respond to")

	// Each is in a thread of its own, and heard by a new process.
	for _, turn := range [][2]string{{"1", "Answered"}, {"2", "Answered"}, {"3", "its 2 turns"}} {
		s.call(sibling, turn[0], 0)
		s.run(turn[1])
	}

	s.Clock.Advance(time.Hour)
	s.call(sibling, "after a silence", 0)
	s.run("Answered")
	s.Connect(s.owner).Publish(protocol.KindMessage, "go on", "h|"+s.room)
	for _, text := range []string{"4", "5"} {
		s.call(sibling, text, 0)
		s.run("Answered")
	}
	require.Equal(t, []string{"re: 1", "re: 2", "re: after a silence", "re: 4", "re: 5"}, s.finish())
}
