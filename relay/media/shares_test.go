package media_test

import (
	"bytes"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/media/mediatest"
	"github.com/skep-relay/skep/relay/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/settings"
)

func TestAMemberAndItsAgentsShareTheRoomForFiles(t *testing.T) {
	for name, little := range map[string]Option{
		"of the quota": With(func(s *settings.Settings) { s.Files.QuotaBytes = 1000 }),
		"of the disk":  func(cfg *relay.Config, _ string) { cfg.FreeDisk = func() (uint64, error) { return 340, nil } },
	} {
		s := Start(t, little, With(func(s *settings.Settings) { s.Agents = true }))
		greedy, files := s.Member(), byte(0)
		request := func(key *protocol.Signer) *http.Request {
			files++
			return mediatest.UploadRequest(s, key, bytes.Repeat([]byte{'a' + files}, 100))
		}
		byNewAgent := func() int {
			agent, tag := NewAgent(greedy)
			return s.Send(Tagged(request(agent), tag)).Status
		}

		for range 7 {
			require.Equal(t, http.StatusOK, byNewAgent(), name)
		}
		require.Equal(t, []int{413, 413}, []int{byNewAgent(), s.Send(request(greedy)).Status}, name)
		require.Equal(t, http.StatusOK, s.Send(request(s.Member())).Status, name)
	}
}

func TestAMemberAndItsAgentsShareTheirUploads(t *testing.T) {
	s := Start(t)
	greedy := s.Member()
	agent := func() *protocol.Signer {
		key := s.Member()
		s.Amend(key, func(m *member.Standing) { m.Owner = greedy.Public() })
		return key
	}

	for _, letter := range []string{"a", "b", "c", "d"} {
		defer halfSent(s, agent(), letter)(true)
	}
	require.Equal(t, http.StatusTooManyRequests, s.Send(mediatest.UploadRequest(s, greedy, nil)).Status)
	mediatest.Upload(s, s.Member(), nil)
}
