package media_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

func TestAFileIsForTheReadersOfTheReplyThatShowsIt(t *testing.T) {
	s := Start(t)
	author, insider, outsider := s.Connect(s.Member()), s.Member(), s.Member()
	private, open := "h|"+author.CreateChannel("private", insider), "h|"+author.CreateChannel("open")
	secret, late := author.Publish(9, "secret", private), s.Sign(author.Key, Draft(9, "late", private))
	link := func(file string) string { return mediatest.Upload(s, author.Key, []byte(file)).Get("url").Str }

	author.Publish(1111, link("comment"), "E|"+secret.ID)
	author.Publish(1111, link("early"), "E|"+late.ID)
	author.Publish(9, link("quote"), open, "q|"+secret.ID)
	author.Publish(1111, link("posted openly too"), "E|"+secret.ID)
	author.Publish(1, link("posted openly too"))
	require.True(t, author.Submit(late).Accepted)

	check := func(when string) {
		for file, want := range map[string]int{"comment": 404, "early": 404, "quote": 404, "posted openly too": 200} {
			require.Equal(t, 200, read(s, insider, []byte(file)), "%s, %s", file, when)
			require.Equal(t, want, read(s, outsider, []byte(file)), "%s, %s", file, when)
		}
	}
	check("when posted")

	s.RestartToUpgrade("confine pointers", "UPDATE events SET cited = NULL", "DELETE FROM file_shares",
		`INSERT INTO file_shares (community, sha256, channel)
		SELECT DISTINCT l.community, l.sha256, e.channel FROM file_links l JOIN events e ON e.id = l.event`)
	check("after an upgrade")

	s.Connect(author.Key).Publish(protocol.KindDeleteChannel, "", private)
	check("without the channel")
}
