package ingest

import (
	"strings"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/protocol"
)

// checkFiles refuses an event whose tags do not describe the community's files.
func (tx *Tx) checkFiles() error {
	if err := media.CheckImeta(tx.Files, tx.Event.Event, tx.isOwnOrigin); err != nil {
		return err
	}
	return media.CheckPreviews(tx.Event.Event, tx.isOwnOrigin)
}

func (tx *Tx) isOwnOrigin(origin string) bool {
	address, err := community.ParseAddress(origin)
	if err != nil {
		return false
	}
	site, found := tx.pipeline.env.Directory.Lookup(address.Host)
	return found && site.ID == tx.Community.ID && strings.EqualFold(address.HTTP(), origin)
}

// shareFiles lets those who can read a stored event read the files that it links to.
func (tx *Tx) shareFiles() error {
	if err := tx.fileLinks().Add(tx.Event.Event); err != nil {
		return err
	}
	return media.Sharing{Files: tx.Files, Channels: tx.Channels}.Note(tx.Event.Record)
}

func (tx *Tx) fileLinks() media.Links {
	return media.Links{Files: tx.Files, Events: tx.Events, Channels: tx.Channels, Icon: tx.Community.Icon}
}

// releaseFiles deletes the files that this write has taken out of their last message.
func (tx *Tx) releaseFiles() error {
	links := tx.fileLinks()

	// An imported edit does not count: a message that comes later may show its files.
	if tx.Event != nil && tx.Event.Kind == protocol.KindEdit && tx.Event.ID == tx.Change.Cause {
		if err := links.Revise(tx.Event.Event); err != nil {
			return err
		}
	}

	for _, entry := range tx.Erased {
		if err := links.Revise(entry.Event); err != nil {
			return err
		}
	}

	for _, id := range tx.Change.Channels {
		if err := links.ChannelChanged(id); err != nil {
			return err
		}
	}

	return nil
}
