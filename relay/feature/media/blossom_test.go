package media_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

func signedRequest(
	s *Server, key *protocol.Signer, method, path string, verb media.Verb, tags ...string,
) *http.Request {
	return mediatest.Authorize(s.Request(nil, method, path, nil), s.Sign(key, mediatest.Token(s, verb, tags...)))
}

func TestALinkAtTheRootKeepsAFileToItsChannel(t *testing.T) {
	s := Start(t)
	insider, outsider, file := s.Member(), s.Member(), mediatest.PNG(8, 8)
	hash := mediatest.Hash(file)
	mediatest.Upload(s, s.Owner, file)
	client := s.Connect(s.Owner)
	client.Publish(9, s.URL("/"+hash+".png"), "h|"+client.CreateChannel("private", insider))

	for _, path := range []string{"/" + hash, "/" + hash + ".pdf"} {
		reply := s.Send(signedRequest(s, insider, "GET", path, media.Get, "server|localhost", "server|127.0.0.1"))
		require.Equal(t, string(file), reply.Body)
		require.Equal(t, "image/png", reply.Header.Get("Content-Type"))
		require.Equal(t, 404, s.Send(signedRequest(s, outsider, "GET", path, media.Get, "x|"+hash)).Status)
	}

	reply := s.Send(signedRequest(s, insider, "GET", "/"+hash, media.Get, "server|localhost:1"))
	require.Contains(t, reply.Header.Get("X-Reason"), "for another server")
	require.Equal(t, 403, s.Send(signedRequest(s, insider, "GET", "/"+hash, media.Get)).Status, "a token for anything")
	require.Equal(t, 401, s.Get(nil, "/"+hash).Status)
	require.Equal(t, 404, s.Send(s.Request(nil, "HEAD", "/"+hash, nil)).Status)
}

func TestAKeyListsAndDeletesOnlyItsOwnUploads(t *testing.T) {
	s := Start(t)
	ada, bo := s.Member(), s.Member()
	var hashes []string
	for _, text := range []string{"one", "two", "three"} {
		hashes = append(hashes, mediatest.Upload(s, ada, []byte(text)).Get("sha256").Str)
		s.Clock.Advance(time.Second)
	}

	list := func(key *protocol.Signer, query string, tags ...string) Response {
		return s.Send(signedRequest(s, key, "GET", "/list/"+ada.Public()+query, media.List, tags...))
	}
	require.JSONEq(t, protocol.JSON(L{hashes[2], hashes[1]}), list(ada, "?limit=2").Get("#.sha256").Raw)
	require.JSONEq(t, protocol.JSON(L{hashes[0]}), list(ada, "?cursor="+hashes[1]).Get("#.sha256").Raw)
	require.Equal(t, "[]", list(ada, "?until=1").Body)
	require.Equal(t, 400, list(ada, "?limit=-1").Status)
	require.Equal(t, 403, list(bo, "").Status)

	remove := func(key *protocol.Signer, tags ...string) int {
		return s.Send(signedRequest(s, key, "DELETE", "/"+hashes[0], media.Delete, tags...)).Status
	}
	x := "x|" + hashes[0]
	require.Equal(t, 401, remove(ada, "server|"+s.Host))
	require.Equal(t, 403, remove(bo, x))

	mediatest.Upload(s, bo, []byte("one"))
	require.Equal(t, 204, remove(ada, x))
	require.Len(t, list(ada, "").Get("@this").Array(), 2)
	require.Equal(t, 200, read(s, bo, []byte("one")))
	require.Equal(t, 204, remove(bo, x))
	require.Equal(t, 404, read(s, bo, []byte("one")))
	require.Len(t, stored(s), 2)

	s.Set(settings.FileReads.To(settings.ReadsByLink))
	require.Equal(t, 401, list(ada, "").Status, "another server could repeat this token, and read every file")
	require.Equal(t, 200, list(ada, "", "server|"+s.Host).Status)
}

func TestAskingBeforeAnUpload(t *testing.T) {
	s := Start(t, With(settings.FileQuotaMB.To(1)))
	ask := func(size string, tags ...string) Response {
		req := signedRequest(s, s.Owner, "HEAD", "/upload", media.Upload, tags...)
		req.Header.Set("X-Content-Length", size)
		return s.Send(req)
	}

	x := "x|" + mediatest.Hash(nil)
	for size, status := range map[string]int{"1000000": 200, "1000001": 413, "": 411, "many": 400} {
		require.Equal(t, status, ask(size, x).Status, size)
	}
	require.Contains(t, ask("1000001", x).Header.Get("X-Reason"), "1000000 bytes left")
	require.Equal(t, 200, ask("1000001").Status, "a full relay must not send Flotilla to a public server")
}

func TestAnUploadWithoutItsHashInAHeader(t *testing.T) {
	s := Start(t)
	upload := func(body string, tags ...string) int {
		token := s.Sign(s.Owner, mediatest.Token(s, media.Upload, tags...))
		return s.Send(mediatest.Authorize(s.Request(nil, "PUT", "/upload", body), token)).Status
	}

	one, two := "x|"+mediatest.Hash([]byte("one")), "x|"+mediatest.Hash([]byte("two"))
	require.Equal(t, 200, upload("two", one, two))
	require.Equal(t, 401, upload("three", one, two))
	require.Equal(t, 401, upload("three", "server|"+s.Host))
	require.Len(t, stored(s), 1)
}
