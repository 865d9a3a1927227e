package sqlstore_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/migrations"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

func TestTheMigrationFindsWhatOlderEventsShow(t *testing.T) {
	s := Start(t)
	c := s.Connect(s.Owner)
	h := "h|" + c.CreateChannel("open")
	link := func(file string) string { return mediatest.Upload(s, s.Owner, []byte(file)).Get("url").Str }
	first := c.Publish(9, "caf\u00e9 \x00 "+link("once")+" "+link("twice")+" "+link("avatar"), h)
	second := c.Publish(9, "see below", h)
	c.Publish(protocol.KindEdit, link("twice"), h, "e|"+second.ID)
	c.Publish(protocol.KindProfile, `{"picture":"`+strings.ReplaceAll(link("avatar"), "/", `\/`)+`"}`)

	engine := "sqlite"
	if OnPostgres() {
		engine = "postgres"
	}
	migration, err := migrations.FS.ReadFile(engine + "/0010_file_links.sql")
	require.NoError(t, err)
	steps := strings.Split(string(migration), "\n\n")
	db := s.DB.(interface {
		Exec(context.Context, string) error
	})
	require.NoError(t, db.Exec(t.Context(), "DELETE FROM file_links"))
	require.NoError(t, db.Exec(t.Context(), strings.TrimRight(steps[len(steps)-1], ";\n")))

	kept := func() (files []string) {
		for _, file := range []string{"once", "twice", "avatar"} {
			if mediatest.Read(s, s.Owner, mediatest.Hash([]byte(file))).Status == http.StatusOK {
				files = append(files, file)
			}
		}
		return files
	}
	c.Publish(protocol.KindDeletion, "", "e|"+first.ID)
	require.Equal(t, []string{"twice", "avatar"}, kept())
	c.Publish(protocol.KindDeletion, "", "e|"+second.ID)
	require.Equal(t, []string{"avatar"}, kept())
}

func TestLinkingNamesEachEventWithFilesOnce(t *testing.T) {
	s := Start(t)
	c := s.Connect(s.Owner)
	h := "h|" + c.CreateChannel("open")
	link := func(file string) string { return mediatest.Upload(s, s.Owner, []byte(file)).Get("url").Str }
	message := c.Publish(9, link("one")+" "+link("two"), h)
	c.Publish(9, "no file", h)

	s.Read(func(tx store.Tx) error {
		ids, err := tx.Files.Linking()
		require.Equal(t, []string{message.ID}, ids)
		return err
	})
}
