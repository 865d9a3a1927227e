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
	address, own := tx.ownAddress(origin)
	return own && strings.EqualFold(address.HTTP(), origin)
}

// ownAddress reads a URL, and reports whether its host is the community's.
func (tx *Tx) ownAddress(url string) (community.Address, bool) {
	address, err := community.ParseAddress(url)
	if err != nil {
		return address, false
	}

	site, found := tx.pipeline.env.Directory.Lookup(address.Host)
	return address, found && site.ID == tx.Community.ID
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
