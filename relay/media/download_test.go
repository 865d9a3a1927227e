package media_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/auth"
	"github.com/skep-relay/skep/relay/community"
	"github.com/skep-relay/skep/relay/ingest"
	"github.com/skep-relay/skep/relay/media"
	"github.com/skep-relay/skep/relay/media/mediatest"
	"github.com/skep-relay/skep/relay/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/settings"
)

var membersOnly = With(func(s *settings.Settings) { s.Files.Reads = settings.ReadsByMembers })

func readWith(s *Server, key *protocol.Signer, file []byte, tags ...string) Response {
	return s.Send(mediatest.Authorize(s.Request(nil, http.MethodGet, "/media/"+mediatest.Hash(file), nil), s.Sign(key, mediatest.Token(s, media.Get, tags...))))
}

func read(s *Server, key *protocol.Signer, file []byte) int {
	return readWith(s, key, file, "server|"+s.Host).Status
}

func addHost(s *Server, address community.Address) {
	s.Operate(func(tx *ingest.Tx) error {
		return tx.EditCommunity(func(c *community.Community) error {
			c.AddHost(address)
			return nil
		})
	})
}

func TestNames(t *testing.T) {
	s, picture, notes := Start(t), mediatest.PNG(8, 8), []byte("notes")
	mediatest.Upload(s, s.Owner, picture)
	mediatest.Upload(s, s.Owner, notes)
	const missing = "application/json"
	for name, want := range map[string]string{
		mediatest.Hash(picture):                  "image/png",
		mediatest.Hash(picture) + ".png":         "image/png",
		mediatest.Hash(picture) + ".thumb.jpg":   "image/jpeg",
		mediatest.Hash(notes) + ".bin":           "application/octet-stream",
		mediatest.Hash(notes) + ".html":          missing,
		mediatest.Hash(notes) + ".thumb.jpg":     missing,
		mediatest.Hash(nil):                      missing,
		strings.ToUpper(mediatest.Hash(picture)): missing,
		"..%2F..%2Fskep.db":                      missing,
	} {
		reply := s.Get(nil, "/media/"+name)
		require.Equal(t, want, reply.Header.Get("Content-Type"), name)
		require.Equal(t, want == missing, reply.Status == 404, name)
	}
	other := s.AddCommunity("other.example")
	require.Equal(t, 404, read(other, other.Owner, picture))
}

func TestNothingUploadedCanRun(t *testing.T) {
	s, drawing := Start(t), []byte(`<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" onload="run()"/>`)
	mediatest.Upload(s, s.Owner, drawing)
	header := s.Get(nil, "/media/"+mediatest.Hash(drawing)).Header
	require.Equal(t, "attachment", header.Get("Content-Disposition"))
	require.Equal(t, "default-src 'none'; sandbox", header.Get("Content-Security-Policy"))
	require.Equal(t, "nosniff", header.Get("X-Content-Type-Options"))
}

func TestRanges(t *testing.T) {
	s, file := Start(t), []byte("0123456789")
	mediatest.Upload(s, s.Owner, file)
	for asked, want := range map[string]string{
		"bytes=2-4":     "206 bytes 2-4/10 234",
		"bytes=7-":      "206 bytes 7-9/10 789",
		"bytes=-2":      "206 bytes 8-9/10 89",
		"bytes=0-1,4-5": "200  0123456789",
		"bytes=10-":     "416 bytes */10",
		"bytes=1-x":     "416 bytes */10",
	} {
		req := s.Request(nil, http.MethodGet, "/media/"+mediatest.Hash(file), nil)
		req.Header.Set("Range", asked)
		reply := s.Send(req)
		require.Contains(t, fmt.Sprintf("%d %s %s", reply.Status, reply.Header.Get("Content-Range"), reply.Body), want)
	}
	head := s.Send(s.Request(nil, http.MethodHead, "/media/"+mediatest.Hash(file), nil))
	require.Equal(t, "10", head.Header.Get("Content-Length"))
}

func TestAPublicURLMakesReadsNeedMembership(t *testing.T) {
	public := community.Address{Host: "team.example", Secure: true}
	for name, publish := range map[string]func(*Server){
		"added":           func(s *Server) { addHost(s, public) },
		"in the settings": func(s *Server) { s.Directory.SetPublic(public) },
	} {
		s, file := Start(t), []byte("notes")
		bare := func() int { return s.Get(nil, "/media/"+mediatest.Hash(file)).Status }
		s.Directory.SetLAN([]community.Address{{Host: "laptop.local:3000"}})
		mediatest.Upload(s, s.Owner, file)
		require.Equal(t, 200, bare(), name)

		publish(s)
		require.Equal(t, "https://team.example/media/"+mediatest.Hash(file)+".bin", mediatest.Upload(s, s.Owner, file).Get("url").Str, name)
		require.Equal(t, 401, bare(), name)
		require.Equal(t, 200, read(s.At("team.example"), s.Owner, file), name)

		s.Set(func(s *settings.Settings) { s.Open = true })
		require.Equal(t, 200, bare(), name)
		s.Set(func(s *settings.Settings) { s.Open, s.Files.Reads = false, settings.ReadsByLink })
		require.Equal(t, 200, bare(), name)
	}
}

func TestWhoMayRead(t *testing.T) {
	s, file := Start(t, membersOnly), []byte("notes")
	mediatest.Upload(s, s.Owner, file)
	banned, narrowed := s.Member(), s.Member()
	s.Amend(banned, func(m *member.Standing) { m.Ban.Until = auth.Forever })
	s.Amend(narrowed, func(m *member.Standing) { m.Scopes = auth.Scopes{auth.FilesWrite} })
	for _, key := range []*protocol.Signer{protocol.NewSigner(), banned, narrowed} {
		require.Equal(t, 403, read(s, key, file))
	}
	require.Equal(t, Refused{Status: 403, Text: "insufficient scope"}, readWith(s, s.Owner, file, "x|"+mediatest.Hash(nil)).Refusal())
	require.Equal(t, 401, s.Get(nil, "/media/"+mediatest.Hash(nil)).Status, "nor does a stranger learn what exists")

	reply := readWith(s, s.Member(), file, "x|"+mediatest.Hash(file))
	require.Equal(t, "notes", reply.Body)
	require.Contains(t, reply.Header.Get("Cache-Control"), "private")
}

func TestAFileFollowsItsChannels(t *testing.T) {
	s, file := Start(t, membersOnly), []byte("plans")
	author, insider, outsider := s.Member(), s.Member(), s.Member()
	link := mediatest.Upload(s, author, file).Get("url").Str
	private, open := s.Connect(author).CreateChannel("private", insider), s.Connect(outsider).CreateChannel("open")

	s.Connect(author).Publish(9, link, "h|"+private)
	require.Equal(t, []int{200, 404}, []int{read(s, insider, file), read(s, outsider, file)})
	s.Connect(outsider).Publish(9, link, "h|"+open)
	require.Equal(t, 404, read(s, outsider, file), "knowing the link is not enough to share it")
	s.Connect(insider).Publish(9, link, "h|"+open)
	require.Equal(t, 200, read(s, outsider, file))
}

func TestOnlyAnUploaderConfinesAFile(t *testing.T) {
	s, avatar, loose := Start(t, membersOnly), mediatest.PNG(8, 8), []byte("notes")
	author, other := s.Member(), s.Member()
	profile := protocol.JSON(F{"picture": mediatest.Upload(s, author, avatar).Get("url").Str})
	link := mediatest.Upload(s, s.Owner, loose).Get("url").Str
	client := s.Connect(author)
	client.Publish(protocol.KindProfile, profile)
	client.Publish(9, profile+link+" /media/"+mediatest.Hash(nil), "h|"+client.CreateChannel("private"))
	require.Equal(t, []int{200, 200}, []int{read(s, other, avatar), read(s, other, loose)})
}
