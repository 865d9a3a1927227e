package media_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

func readWith(s *Server, key *protocol.Signer, file []byte, tags ...string) Response {
	return s.Send(mediatest.Authorize(s.Request(nil, http.MethodGet, "/media/"+mediatest.Hash(file), nil),
		s.Sign(key, mediatest.Token(s, media.Get, tags...))))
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
		reply := mediatest.Read(s, s.Owner, name)
		require.Equal(t, want, reply.Header.Get("Content-Type"), name)
		require.Equal(t, want == missing, reply.Status == 404, name)
	}
	other := s.AddCommunity("other.example")
	require.Equal(t, 404, read(other, other.Owner, picture))
}

func TestNothingUploadedCanRun(t *testing.T) {
	s := Start(t)
	for _, file := range [][]byte{
		[]byte(`<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" onload="run()"/>`),
		[]byte("<html><script>run()</script>"),
		mediatest.PNGBomb(60_000, 60_000),
	} {
		mediatest.Upload(s, s.Owner, file)
		header := mediatest.Read(s, s.Owner, mediatest.Hash(file)).Header
		require.Equal(t, "attachment", header.Get("Content-Disposition"))
		require.Equal(t, "default-src 'none'; sandbox", header.Get("Content-Security-Policy"))
		require.Equal(t, "nosniff", header.Get("X-Content-Type-Options"))
	}
}

func TestAPlayerReadsWithItsTokenInACookie(t *testing.T) {
	s, video := Start(t), mediatest.MP4()
	mediatest.Upload(s, s.Owner, video)
	play := func(key *protocol.Signer, tokenFor []byte) int {
		token := s.Sign(key, mediatest.Token(s, media.Get, "x|"+mediatest.Hash(tokenFor)))
		req := s.Request(nil, http.MethodGet, "/media/"+mediatest.Hash(video), nil)
		req.Header.Set("Cookie", "blossom="+base64.StdEncoding.EncodeToString(token.Raw))
		return s.Send(req).Status
	}

	require.Equal(t, 200, play(s.Member(), video))
	require.Equal(t, 403, play(s.Member(), []byte("another file")))
	require.Equal(t, 403, play(protocol.NewSigner(), video))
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
		req := mediatest.ReadRequest(s, s.Owner, mediatest.Hash(file))
		req.Header.Set("Range", asked)
		reply := s.Send(req)
		require.Contains(t, fmt.Sprintf("%d %s %s", reply.Status, reply.Header.Get("Content-Range"), reply.Body), want)
	}
	req := mediatest.ReadRequest(s, s.Owner, mediatest.Hash(file))
	req.Method = http.MethodHead
	head := s.Send(req)
	require.Equal(t, "10", head.Header.Get("Content-Length"))
}

func unsigned(s *Server, file []byte) int { return s.Get(nil, "/media/"+mediatest.Hash(file)).Status }

func TestFilesAreForMembersOnEveryAddress(t *testing.T) {
	s, file := Start(t), []byte("notes")
	removed := s.Member()
	mediatest.Upload(s, removed, file)
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(removed.Public()) })
	check := func(at *Server) {
		require.Equal(t, []int{401, 403, 200},
			[]int{unsigned(at, file), read(at, removed, file), read(at, s.Owner, file)}, at.Host)
	}

	check(s)
	s.Directory.SetLAN([]community.Address{{Host: "laptop.local:3000"}})
	check(s.At("laptop.local:3000"))
	addHost(s, community.Address{Host: "team.example", Secure: true})
	check(s.At("team.example"))
	require.Equal(t, "https://team.example/media/"+mediatest.Hash(file)+".bin",
		mediatest.Upload(s, s.Owner, file).Get("url").Str)
}

func TestWhatALinkAloneOpens(t *testing.T) {
	s, common, secret, icon := Start(t), []byte("notes"), []byte("plans"), mediatest.PNG(8, 8)
	c := s.Connect(s.Owner)
	c.Publish(9, mediatest.Upload(s, s.Owner, common).Get("url").Str, "h|"+c.CreateChannel("open"))
	c.Publish(9, mediatest.Upload(s, s.Owner, secret).Get("url").Str, "h|"+c.CreateChannel("private"))
	setIcon(s, mediatest.Upload(s, s.Owner, icon).Get("url").Str)

	for _, try := range []struct {
		reads           string
		open, allowlist bool
		want            []int
	}{
		{reads: settings.ReadsAuto, want: []int{401, 401, 200}},
		{reads: settings.ReadsAuto, open: true, want: []int{200, 404, 200}},
		{reads: settings.ReadsAuto, open: true, allowlist: true, want: []int{401, 401, 200}},
		{reads: settings.ReadsByMembers, open: true, want: []int{401, 401, 200}},
		{reads: settings.ReadsByLink, want: []int{200, 200, 200}},
	} {
		s.Set(settings.FileReads.To(try.reads), settings.Open.To(try.open), settings.Allowlist.To(try.allowlist))
		require.Equal(t, try.want, []int{unsigned(s, common), unsigned(s, secret), unsigned(s, icon)}, try)
	}

	s.Set(settings.FileReads.To(settings.ReadsAuto))
	setIcon(s, s.URL("/media/"+mediatest.Hash(secret)))
	require.Equal(t, 404, unsigned(s, secret), "being made the icon does not open a private channel's file")
}

func TestARefusalThatIsAnsweredLeavesTheDoorLog(t *testing.T) {
	s, file := Start(t), []byte("notes")
	mediatest.Upload(s, s.Owner, file)
	unsigned(s, file)
	require.Equal(t, []protocol.Cause{protocol.CauseBadAuth}, s.Causes())
	read(s, s.Owner, file)
	require.Empty(t, s.Causes())
}

func TestWhoMayRead(t *testing.T) {
	s, file := Start(t), []byte("notes")
	mediatest.Upload(s, s.Owner, file)
	banned, narrowed := s.Member(), s.Member()
	s.Amend(banned, func(m *member.Standing) { m.Ban.Until = auth.Forever })
	s.Amend(narrowed, func(m *member.Standing) { m.Scopes = auth.Scopes{auth.FilesWrite} })
	for _, key := range []*protocol.Signer{protocol.NewSigner(), banned, narrowed} {
		require.Equal(t, 403, read(s, key, file))
	}
	require.Equal(t, Refused{Status: 403, Text: "insufficient scope"},
		readWith(s, s.Owner, file, "x|"+mediatest.Hash(nil)).Refusal())
	require.Equal(t, 401, s.Get(nil, "/media/"+mediatest.Hash(nil)).Status, "nor does a stranger learn what exists")

	reply := readWith(s, s.Member(), file, "x|"+mediatest.Hash(file))
	require.Equal(t, "notes", reply.Body)
	require.Contains(t, reply.Header.Get("Cache-Control"), "private")
}

func TestAFileFollowsItsChannels(t *testing.T) {
	s, file := Start(t), []byte("plans")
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
	s, avatar, loose := Start(t), mediatest.PNG(8, 8), []byte("notes")
	author, other := s.Member(), s.Member()
	profile := protocol.JSON(F{"picture": mediatest.Upload(s, author, avatar).Get("url").Str})
	link := mediatest.Upload(s, s.Owner, loose).Get("url").Str
	client := s.Connect(author)
	client.Publish(protocol.KindProfile, profile)
	client.Publish(9, profile+link+" /media/"+mediatest.Hash(nil), "h|"+client.CreateChannel("private"))
	require.Equal(t, []int{200, 200}, []int{read(s, other, avatar), read(s, other, loose)})
}
