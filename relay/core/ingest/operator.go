package ingest

import (
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// General returns the community's first channel.
func (tx *Tx) General() channel.General {
	return channel.General{Store: tx.Channels, CommunityUUID: tx.Community.UUID, AsHost: tx.AsHost}
}

// SetOwner makes a key the community's owner and, if it is new to that role, an owner
// of the first channel.
func (tx *Tx) SetOwner(key string) error {
	before, err := tx.Members.Get(key)
	if err != nil {
		return err
	}
	if before.Role == member.Owner {
		return nil
	}

	if err := tx.Roster().SetOwner(key); err != nil {
		return err
	}
	return tx.General().AddOwner(key)
}

// CreateAgent admits a newly made key as the host key's agent, given its signed profile.
func (tx *Tx) CreateAgent(signed *protocol.Event, grant invite.Grant) error {
	if err := profile.RequireFreeName(tx.Events, tx.Members, profile.NameIn(signed)); err != nil {
		return err
	}

	key := signed.PubKey
	if _, err := tx.Roster().Add(key, member.Member); err != nil {
		return err
	}
	if settings.Allowlist.Get(tx.Settings) { // nobody could have listed a key that is only now made
		if err := tx.Roster().SetAllowlisted(key, true); err != nil {
			return err
		}
	}

	if _, err := tx.Handle(signed); err != nil {
		return err
	}
	return tx.InviteRules().AddAgent(key, grant)
}

// DeleteCommunity removes another community, whose files and repositories must have gone first: their bytes
// are outside the database. The audit entry is this community's.
func (tx *Tx) DeleteCommunity(other *community.Community) error {
	if err := other.CheckDeletable(); err != nil {
		return err
	}

	fields := audit.Fields{Name: other.Name}
	for _, address := range other.Hosts {
		fields.Addresses = append(fields.Addresses, address.HTTP())
	}
	tx.Audit("community_deleted", other.UUID, fields)

	tx.Change.Directory = true
	return tx.Communities.Delete(other.ID)
}
