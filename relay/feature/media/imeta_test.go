package media_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

func TestImeta(t *testing.T) {
	s := Start(t)
	other := s.AddCommunity("other.example")
	addHost(s, community.Address{Host: "team.example", Secure: true})
	client := s.Connect(s.Owner)
	channel := "h|" + client.CreateChannel("open")
	describe := func(s *Server, file []byte) string {
		d := mediatest.Upload(s, s.Owner, file)
		return fmt.Sprintf("imeta|url %s|m %s|x %s|size %d", d.Get("url"), d.Get("type"), mediatest.Hash(file),
			len(file))
	}
	picture := describe(s, mediatest.PNG(8, 8))
	video := describe(s, mediatest.MP4())
	poster := "/media/" + mediatest.Hash(mediatest.PNG(8, 8))
	at := func(origin string) string { return strings.Replace(picture, "https://team.example", origin, 1) }

	for _, tag := range []string{
		picture, at(""), at(s.URL("")), at("http://localhost:3000"),
		picture + "|thumb " + poster + ".thumb.jpg|dim 8x8|alt red|filename é b.png|fallback a|fallback b",
		video + "|duration 2.05|bitrate 800|image " + poster + ".png",
		strings.Replace(picture, "/media/", "/", 1),
		strings.Replace(picture, "m image/png", "m image/heic", 1) + "0|ox " + mediatest.Hash(nil),
		"imeta|url https://pictures.example/bee.jpg|dim 8x8|colour yellow",
	} {
		require.Equal(t, Accepted, client.Try(9, "look", channel, tag), tag)
	}
	theirs := strings.Replace(describe(other, []byte("theirs")), "http://other.example", "", 1)
	missing := "/media/" + mediatest.Hash(nil) + ".png"
	for tag, want := range map[string]string{
		"imeta|url " + poster + ".png":                         "imeta tag must include url, m, x, and size",
		picture + "|colour red":                                "disallowed imeta key: colour",
		"imeta|url javascript:alert(1)|m image/png|x 0|size 1": "imeta url must be a local /media/ path",
		picture + "|url https://pictures.example/bee.jpg":      "duplicate imeta key: url",
		picture + "|m image/png":                               "duplicate imeta key: m",
		picture + "|filename ../a.png":                         "imeta filename must not contain",
		picture + "|duration 2":                                "imeta duration is only valid for video/mp4",
		at("https://other.example"):                            "imeta url must be a local /media/ path",
		at("http://localhost:80@other.example"):                "imeta url must be a local /media/ path",
		at("https://team.example/elsewhere"):                   "imeta url must be a local /media/ path",
		at("//team.example"):                                   "imeta url must be a local /media/ path",
		strings.Replace(picture, ".png", ".png?a", 1):          "imeta url must be a local /media/ path",
		strings.Replace(picture, ".png", ".html", 1):           "imeta url extension does not match m",
		strings.Replace(picture, "m image", "m a", 1):          "imeta m (a/png) does not match",
		strings.Replace(picture, "|x ", "|x 0", 1):             "imeta url hash does not match x",
		picture + "0": "imeta size",
		video + "|thumb " + poster + ".thumb.jpg":                           "imeta thumb must be",
		video + "|duration 3":                                               "imeta duration (3) does not match",
		video + "|duration NaN":                                             "imeta duration (NaN) does not match",
		video + "|image /media/" + mediatest.Hash(mediatest.MP4()) + ".mp4": "imeta image must reference an image file",
		video + "|image " + missing:                                         "imeta image references nonexistent",

		theirs: "imeta references nonexistent blob",
	} {
		require.Contains(t, client.Try(9, "look", channel, tag).Text, "invalid: "+want, tag)
	}
	require.False(t, client.Try(protocol.KindNote, "any kind", at("https://other.example")).Accepted)

	own, hash := s.URL(poster+".png"), mediatest.Hash(mediatest.PNG(8, 8))
	for pictures, accepted := range map[string]bool{
		"|||": true, own + "|" + hash + "||": true, "||" + own + "|" + hash: true,
		own + "|0||": false, "||https://other.example" + poster + ".png|" + hash: false, "//other.example/a.png": false,
	} {
		preview := "link-preview|snapshot|1|https://a.example|Title|Site|About|" + pictures
		require.Equal(t, accepted, client.Try(9, "https://a.example", channel, preview).Accepted, pictures)
	}
}
