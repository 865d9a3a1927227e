package media_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

func TestAFileGoesWithTheLastMessageThatShowsIt(t *testing.T) {
	s := Start(t)
	author, moderator := s.Connect(s.Member()), s.Connect(s.Owner)
	for name, remove := range map[string]func(h, e string){
		"deleted":   func(h, e string) { author.Publish(protocol.KindDeletion, "", h, e) },
		"edited":    func(h, e string) { author.Publish(protocol.KindEdit, "no picture", h, e) },
		"moderated": func(h, e string) { moderator.Publish(protocol.KindDeleteEvent, "", h, e) },
		"its channel is deleted": func(h, _ string) {
			moderator.Publish(protocol.KindDeleteChannel, "", h)
		},
	} {
		picture := mediatest.PNG(len(name), int(name[0]))
		link := mediatest.Upload(s, author.Key, picture).Get("url").Str
		first, second := "h|"+moderator.CreateChannel("open"), "h|"+moderator.CreateChannel("open")
		one, other := author.Publish(9, link, first), author.Publish(9, link, second)

		remove(first, "e|"+one.ID)
		require.Equal(t, http.StatusOK, read(s, author.Key, picture), name)

		remove(second, "e|"+other.ID)
		require.Equal(t, http.StatusNotFound, read(s, author.Key, picture), name)
		require.NoError(t, s.API.Files.Sweep(t.Context(), s.Community))
		require.Empty(t, stored(s), name)
	}
}

func TestAMessageShowsTheFilesOfItsLatestEdit(t *testing.T) {
	s, kept, added := Start(t), []byte("kept"), []byte("added")
	c := s.Connect(s.Member())
	h := "h|" + c.CreateChannel("open")
	keptLink := mediatest.Upload(s, c.Key, kept).Get("url").Str
	addedLink := mediatest.Upload(s, c.Key, added).Get("url").Str
	statuses := func() []int { return []int{read(s, c.Key, kept), read(s, c.Key, added)} }

	e := "e|" + c.Publish(9, keptLink, h).ID
	edit := c.Publish(protocol.KindEdit, keptLink+" "+addedLink, h, e)
	require.Equal(t, []int{200, 200}, statuses())

	c.Publish(protocol.KindDeletion, "", h, "e|"+edit.ID)
	require.Equal(t, []int{200, 404}, statuses())

	mediatest.Upload(s, c.Key, added)
	c.Publish(protocol.KindEdit, keptLink+" and "+addedLink, h, e)
	require.NoError(t, s.API.Files.Sweep(t.Context(), s.Community))
	require.Equal(t, []int{200, 200}, statuses(), "a file that is uploaded again is not swept")

	c.Publish(protocol.KindDeletion, "", h, e)
	require.Equal(t, []int{404, 404}, statuses())
}

func TestAnAvatarAndTheIconOutliveMessages(t *testing.T) {
	s, avatar, icon := Start(t), mediatest.PNG(8, 8), mediatest.PNG(9, 9)
	c := s.Connect(s.Owner)
	h := "h|" + c.CreateChannel("open")
	avatarLink := mediatest.Upload(s, c.Key, avatar).Get("url").Str
	iconLink := mediatest.Upload(s, c.Key, icon).Get("url").Str
	c.Publish(protocol.KindProfile, `{"picture":"`+strings.ReplaceAll(avatarLink, "/", `\/`)+`"}`)
	setIcon(s, iconLink)

	c.Publish(protocol.KindDeletion, "", h, "e|"+c.Publish(9, avatarLink+" "+iconLink, h).ID)
	require.Equal(t, []int{200, 200}, []int{read(s, c.Key, avatar), read(s, c.Key, icon)})
}

func setIcon(s *Server, link string) {
	s.Operate(func(tx *ingest.Tx) error {
		return tx.EditCommunity(func(c *community.Community) error { return c.SetIcon(link) })
	})
}

func TestAFileLeavesAChannelWithItsMessage(t *testing.T) {
	s, file := Start(t), []byte("plans")
	author, outsider := s.Connect(s.Member()), s.Member()
	link := mediatest.Upload(s, author.Key, file).Get("url").Str
	private, open := "h|"+author.CreateChannel("private"), "h|"+author.CreateChannel("open")
	author.Publish(9, link, private)
	slip := author.Publish(9, link, open)
	require.Equal(t, http.StatusOK, read(s, outsider, file))

	author.Publish(protocol.KindDeletion, "", open, "e|"+slip.ID)
	require.Equal(t, []int{200, 404}, []int{read(s, author.Key, file), read(s, outsider, file)})
}
