package media_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

func TestAMemberAndItsAgentsShareTheRoomForFiles(t *testing.T) {
	for name, little := range map[string]Option{
		"of the quota": With(settings.FileQuotaMB.To(1)),
		"of the disk": func(cfg *relay.Config, _ string) {
			cfg.FreeDisk = func() (uint64, error) { return 340_000, nil }
		},
	} {
		s := Start(t, little, AdmitAgents)
		greedy, files := s.Member(), byte(0)
		request := func(key *protocol.Signer) *http.Request {
			files++
			return mediatest.UploadRequest(s, key, bytes.Repeat([]byte{'a' + files}, 100_000))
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

// slowBlobs has each read wait until its request ends, once opened is set.
type slowBlobs struct {
	media.Blobs
	opened chan struct{}
}

func (b *slowBlobs) Open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	if b.opened != nil {
		b.opened <- struct{}{}
		<-ctx.Done()
	}
	return b.Blobs.Open(ctx, key)
}

func TestAMemberHasAShareOfDownloads(t *testing.T) {
	blobs := &slowBlobs{}
	s := Start(t, func(cfg *relay.Config, _ string) { blobs.Blobs, cfg.Blobs = cfg.Blobs, blobs })
	name := mediatest.Upload(s, s.Owner, []byte("notes")).Get("sha256").Str
	blobs.opened = make(chan struct{})

	var readers sync.WaitGroup
	t.Cleanup(readers.Wait)
	hold := func(key *protocol.Signer) {
		req := mediatest.ReadRequest(s, key, name).WithContext(t.Context())
		req.RemoteAddr = "127.0.0.1:1"
		readers.Go(func() { s.ServeHTTP(httptest.NewRecorder(), req) })
		select {
		case <-blobs.opened:
		case <-time.After(Patience):
			require.Fail(t, "a download was refused")
		}
	}

	for range 512 {
		hold(s.Owner)
	}
	require.Equal(t, http.StatusTooManyRequests, mediatest.Read(s, s.Owner, name).Status)
	hold(s.Member())
}
