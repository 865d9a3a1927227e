package media_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

// stored lists the files on disk, drafts included.
func stored(s *Server) (names []string) {
	_ = filepath.WalkDir(filepath.Join(s.Dir, "files"), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // a draft may vanish meanwhile
		}
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
		return nil
	})
	return names
}

func awaitStored(s *Server, n int) {
	require.Eventually(s.T, func() bool { return len(stored(s)) == n }, Patience, 5*time.Millisecond)
}

// halfSent starts an upload and holds back its last byte. Calling the result sends
// that byte, or else cuts the connection, and returns the status.
func halfSent(s *Server, key *protocol.Signer, fill string) (finish func(whole bool) int) {
	file := bytes.Repeat([]byte(fill), 999_995) // five bytes short of a quota of 1
	body, feed := io.Pipe()
	req, status := mediatest.UploadRequest(s, key, file), make(chan int, 1)
	req.Body, req.GetBody = body, nil
	drafts := len(stored(s))
	go func() {
		defer close(status)
		if reply, err := s.HTTP.Do(req); err == nil {
			status <- reply.StatusCode
			reply.Body.Close()
		}
	}()
	_, _ = feed.Write(file[1:])
	awaitStored(s, drafts+1)
	return func(whole bool) int {
		if whole {
			_, _ = feed.Write(file[:1])
		}
		feed.Close()
		return <-status
	}
}

func TestAnUploadIsDescribedAndSurvivesARestart(t *testing.T) {
	s, picture := Start(t), mediatest.PNG(640, 480)
	link := s.URL("/media/" + mediatest.Hash(picture))
	first := mediatest.Upload(s, s.Member(), picture)
	require.JSONEq(t, protocol.JSON(F{
		"url": link + ".png", "thumb": link + ".thumb.jpg", "sha256": mediatest.Hash(picture), "size": len(picture),
		"type":     "image/png",
		"uploaded": s.Clock.Now().Unix(), "dim": "640x480", "blurhash": first.Get("blurhash").Str,
	}), first.Body)

	s.Restart()
	s.Clock.Advance(time.Hour)
	require.Equal(t, string(picture), mediatest.Read(s, s.Owner, mediatest.Hash(picture)).Body)
	require.Equal(t, first.Body, mediatest.Upload(s, s.Member(), picture).Body)
	require.Len(t, stored(s), 2)

	video := mediatest.Upload(s, s.Owner, mediatest.MP4())
	require.Equal(t, `["320x240",2]`, video.Get("[dim,duration,thumb,blurhash]").Raw)
}

func TestTokens(t *testing.T) {
	s, file := Start(t), []byte("notes")
	x := "x|" + mediatest.Hash(file)
	good := mediatest.Token(s, media.Upload, x)
	expiration := "expiration|" + good.Tags[0][1]
	signed := func(draft protocol.Draft, age time.Duration) *protocol.Event {
		return s.Owner.Sign(draft, s.Clock.Now().Add(-age))
	}
	forged := *signed(good, 0)
	forged.Raw = bytes.Replace(forged.Raw, []byte("a test"), []byte("a fake"), 1)
	for name, token := range map[string]*protocol.Event{
		"forged":        &forged,
		"another kind":  signed(Draft(protocol.KindHTTPAuth, "a test", "t|upload", expiration, x), 0),
		"no content":    signed(Draft(protocol.KindBlossomAuth, " ", "t|upload", expiration, x), 0),
		"no expiration": signed(Draft(protocol.KindBlossomAuth, "a test", "t|upload", x), 0),
		"expired": signed(Draft(protocol.KindBlossomAuth, "a test", "t|upload",
			fmt.Sprint("expiration|", s.Clock.Now().Unix()), x), 0),
		"another verb": signed(mediatest.Token(s, media.Get, x), 0),
		"another file": signed(mediatest.Token(s, media.Upload, "x|"+mediatest.Hash(nil), "server|"+s.Host), 0),
		"another host": signed(mediatest.Token(s, media.Upload, x, "server|other.example"), 0),
		"old":          signed(good, 601*time.Second),
		"early":        signed(good, -6*time.Second),
	} {
		refusal := s.Send(mediatest.Authorize(mediatest.UploadRequest(s, s.Owner, file), token)).Refusal()
		require.Equal(t, Refused{Status: 401, Text: "authentication failed"}, refusal, name)
	}
	for header, path := range map[string]string{"Authorization": "/upload", "X-SHA-256": "/media/upload"} {
		req := mediatest.UploadRequest(s, s.Owner, file)
		req.URL.Path = path
		req.Header.Del(header)
		require.Equal(t, 401, s.Send(req).Status, header)
	}
	swapped := s.Request(nil, http.MethodPut, "/upload", "other bytes")
	swapped.Header = mediatest.UploadRequest(s, s.Owner, file).Header
	require.Equal(t, 401, s.Send(swapped).Status)
	require.Empty(t, stored(s))

	padded := mediatest.UploadRequest(s, s.Owner, file)
	padded.Header.Set("Authorization",
		auth.Header(signed(mediatest.Token(s, media.Upload, x, "server|HTTP://"+s.Host+"/"), 0)))
	require.Equal(t, 200, s.Send(padded).Status)
	slow := signed(mediatest.Token(s, media.Upload, "x|"+mediatest.Hash(mediatest.MP4())), time.Hour)
	require.Equal(t, 200,
		s.Send(mediatest.Authorize(mediatest.UploadRequest(s, s.Owner, mediatest.MP4()), slow)).Status)
}

func TestWhoMayUpload(t *testing.T) {
	s := Start(t, AdmitAgents)
	try := func(change func(*member.Standing)) Refused {
		key := s.Member()
		s.Amend(key, change)
		return s.Send(mediatest.UploadRequest(s, key, []byte("notes"))).Refusal()
	}
	require.Equal(t, Refused{Status: 403, Text: "insufficient scope"}, try(func(m *member.Standing) {
		m.Scopes = auth.Scopes{auth.FilesRead}
	}))
	require.Contains(t, try(func(m *member.Standing) { m.Ban.Until = auth.Forever }).Text, "banned")
	require.Contains(t, try(func(m *member.Standing) { m.Timeout.Until = s.Clock.Now().Unix() + 60 }).Text, "timed out")

	agent := protocol.NewSigner()
	req := mediatest.UploadRequest(s, agent, []byte("notes"))
	require.Equal(t, Refused{Status: 403, Text: "relay membership required"}, s.Send(req).Refusal())
	require.Empty(t, stored(s))
	req.Header.Set("X-Auth-Tag", protocol.JSON(auth.Attest(s.Owner, agent.Public(), "")))
	require.Equal(t, 200, s.Send(req).Status)
}

func TestRefusedFilesLeaveNothing(t *testing.T) {
	s := Start(t)
	send := func(path string, file []byte) Refused {
		req := mediatest.UploadRequest(s, s.Owner, file)
		req.URL.Path = path
		return s.Send(req).Refusal()
	}
	require.Equal(t, Refused{Status: 415, Text: "disallowed content type: application/pdf"},
		send("/media/upload", []byte("%PDF-1.4")))
	require.Equal(t, 415, send("/media/upload", mediatest.PNGBomb(60_000, 60_000)).Status)

	large := mediatest.UploadRequest(s, s.Owner, make([]byte, 100<<20+1))
	large.ContentLength = -1
	require.Equal(t, Refused{Status: 413, Text: "file too large: 104857601 bytes (max 104857600)"},
		s.Send(large).Refusal())
	require.Empty(t, stored(s))
	require.Equal(t, 200, send("/media/upload", mediatest.GIF(1, 1)).Status)
}

func TestALocationIsKeptOnlyIfTheSenderSaysSo(t *testing.T) {
	s, video := Start(t), append(mediatest.MP4(), "com.apple.quicktime.location.ISO6709"...)
	refusal := s.Send(mediatest.UploadRequest(s, s.Owner, video)).Refusal()
	require.Equal(t, 422, refusal.Status)
	require.Contains(t, refusal.Text, "may tell where it was made")
	require.Empty(t, stored(s))

	token := s.Sign(s.Owner, mediatest.Token(s, media.Upload, "x|"+mediatest.Hash(video), "location|keep"))
	require.Equal(t, 200, s.Send(mediatest.Authorize(mediatest.UploadRequest(s, s.Owner, video), token)).Status)
	require.Equal(t, string(video), mediatest.Read(s, s.Owner, mediatest.Hash(video)).Body)
}

func TestAnUploadThatFailsMidwayLeavesNothing(t *testing.T) {
	s := Start(t)
	halfSent(s, s.Owner, "a")(false)
	awaitStored(s, 0)

	key := s.Member()
	finish := halfSent(s, key, "b")
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(key.Public()) })
	require.Equal(t, 403, finish(true))
	require.Empty(t, stored(s))
}

func TestATimeoutOrALostScopeOvertakesAnUpload(t *testing.T) {
	s := Start(t)
	for _, change := range []func(*member.Standing){
		func(m *member.Standing) { m.Timeout.Until = s.Clock.Now().Unix() + 60 },
		func(m *member.Standing) { m.Scopes = auth.Scopes{auth.FilesRead} },
	} {
		key := s.Member()
		finish := halfSent(s, key, "a")
		s.Amend(key, change)
		require.Equal(t, 403, finish(true))
		require.Empty(t, stored(s))
	}
}

func TestUploadsAreCounted(t *testing.T) {
	s := Start(t, With(settings.UploadsPerMin.To(4)))
	first, second := halfSent(s, s.Owner, "a"), halfSent(s, s.Owner, "b")
	require.Equal(t, Refused{Status: 429, Text: "upload concurrency limit reached"},
		s.Send(mediatest.UploadRequest(s, s.Owner, nil)).Refusal())
	mediatest.Upload(s, s.Member(), nil)
	require.Equal(t, []int{200, 200}, []int{first(true), second(true)})
	mediatest.Upload(s, s.Owner, nil)
	require.Equal(t, Refused{Status: 429, Text: "upload rate limit exceeded"},
		s.Send(mediatest.UploadRequest(s, s.Owner, nil)).Refusal())
}

func TestTheQuotaHoldsForRacingUploads(t *testing.T) {
	s := Start(t, With(settings.FileQuotaMB.To(1)))
	first, second := halfSent(s, s.Owner, "a"), halfSent(s, s.Owner, "b")
	require.Equal(t, []int{200, 413}, []int{first(true), second(true)})
	require.Len(t, stored(s), 1)

	refusal := s.Send(mediatest.UploadRequest(s, s.Owner, []byte("sixsix"))).Refusal()
	require.Equal(t, Refused{Status: 413, Text: "file quota exceeded: this community has 5 bytes left"}, refusal)
	mediatest.Upload(s, s.Owner, []byte("five5"))
	mediatest.Upload(s, s.Member(), []byte("five5")) // a file that is there takes no room
	other := s.AddCommunity("other.example")
	mediatest.Upload(other, other.Owner, []byte("sixsix"))
}

func TestVideoIsStreamed(t *testing.T) {
	s, video := Start(t), append(mediatest.MP4(), make([]byte, 32<<20)...)
	req := mediatest.UploadRequest(s, s.Owner, video)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.Equal(t, 200, s.Send(req).Status)
	runtime.ReadMemStats(&after)
	// The race detector makes regexp drop the buffers that it pools.
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(len(video)/2))

	get := mediatest.ReadRequest(s, s.Owner, mediatest.Hash(video))
	get.Header.Set("Range", "bytes=1-")
	require.Equal(t, fmt.Sprintf("bytes 1-%d/%d", 16<<20, len(video)), s.Send(get).Header.Get("Content-Range"))
}
