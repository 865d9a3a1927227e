package library

import (
	"fmt"
	"net/http"

	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// CauseFileQuota is the door log's cause for an upload that found no room.
const CauseFileQuota protocol.Cause = "file_quota"

// shareOfRoom is how many times the room that they leave a member's files may take. It is
// more than for other resources, since one member often uploads most of a team's files.
const shareOfRoom = 3

var errNoShare = protocol.Refuse(http.StatusRequestEntityTooLarge,
	"file quota exceeded: the room that is left is kept for other members").
	Because(CauseFileQuota, "Its member has used their share of the room for files. Delete files, or make more room.")

// Quota returns the bytes of files that each community may keep, or 0 for no limit.
func Quota(s *settings.Values) int64 { return int64(settings.FileQuotaMB.Get(s)) * 1_000_000 }

// checkQuota refuses a new file that does not fit the quota, or its member's share of that.
func (l *Library) checkQuota(tx store.Tx, u Upload) error {
	quota := Quota(l.env.Settings.Load())
	if quota == 0 {
		return nil
	}

	usage, err := tx.Files.Usage()
	if err != nil {
		return err
	}

	room := quota - usage.Bytes
	if u.Size > room {
		return protocol.Refuse(http.StatusRequestEntityTooLarge,
			"file quota exceeded: this community has %d bytes left", max(0, room)).
			By(u.Caller.Key).Because(CauseFileQuota,
			"Its upload does not fit the quota. Delete files, or raise file-quota-mb.")
	}

	return checkShare(tx, u, room)
}

// checkDisk does the same for the disk, before the file is written to it.
func (l *Library) checkDisk(tx store.Tx, u Upload) error {
	if l.FreeDisk == nil {
		return nil
	}

	free, err := l.FreeDisk()
	if err != nil {
		return fmt.Errorf("measuring the disk: %w", err)
	}

	room := int64(free) //nolint:gosec // no disk is that large
	if u.Size > room {
		return disk.ErrNoSpace
	}
	return checkShare(tx, u, room)
}

// checkShare spares the community's owner, whose room it is.
func checkShare(tx store.Tx, u Upload, room int64) error {
	standing, err := tx.Members.Get(u.Caller.Key)
	if err != nil {
		return err
	}
	if standing.Role == member.Owner {
		return nil
	}

	own, err := tx.Files.BytesOf(u.Member)
	if err != nil {
		return err
	}
	if (own+u.Size)/shareOfRoom > room-u.Size {
		return errNoShare.By(u.Caller.Key)
	}
	return nil
}
