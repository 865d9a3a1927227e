package ingest

import (
	"strings"

	"github.com/skep-relay/skep/relay/community"
	"github.com/skep-relay/skep/relay/media"
)

// checkFiles refuses an event whose imeta tags do not describe the community's files.
func (tx *Tx) checkFiles() error {
	return media.CheckImeta(tx.Files, tx.Event.Event, func(origin string) bool {
		address, err := community.ParseAddress(origin)
		site, found := tx.pipeline.env.Directory.Lookup(address.Host)
		return err == nil && strings.EqualFold(address.HTTP(), origin) && found && site.ID == tx.Community.ID
	})
}

// shareFiles lets those who can read a stored event read the files that it links to.
func (tx *Tx) shareFiles() error {
	return media.Sharing{Files: tx.Files, Channels: tx.Channels}.Note(tx.Event.Record)
}
