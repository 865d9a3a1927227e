package api

import (
	"io"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/core/ingest"
)

var (
	// ListBackups returns the last backup and the snapshots.
	ListBackups = declare[None, Backups]("GET /backups")

	// BackUp answers with an encrypted archive of the whole Skep.
	BackUp = declare[NewBackup, Stream]("POST /backups")

	// ListBackupDamage lists the damage that the last backup came across.
	ListBackupDamage = declare[None, []string]("GET /backups/damage")

	// NoteBackup notes that the caller has stored all of an archive.
	NoteBackup = declare[SavedBackup, backup.Made]("PUT /backups/last")

	// Restore makes the data folder that of the relay in an archive.
	Restore = declare[Archive, daemon.Restored]("POST /restore")

	// GetProgress returns that of the backup or restore under way.
	GetProgress = declare[None, daemon.Progress]("GET /backups/progress")

	// CancelProgress stops the backup or restore under way. It is for the window, whose calls cannot be hung
	// up.
	CancelProgress = declare[None, None]("DELETE /backups/progress")

	// TakeSnapshot copies the database into the data folder's snapshots.
	TakeSnapshot = declare[None, backup.Snapshot]("POST /snapshots")

	// RestoreSnapshot goes back to the snapshot of that name, and sets the database aside.
	RestoreSnapshot = declare[ByName, daemon.Restored]("POST /snapshots/{name}/restore")

	// Repair rebuilds the database from all that is sound in it, and sets the old one aside.
	Repair = declare[None, daemon.Repaired]("POST /repair")

	// RotateRelayKey gives the relay a new key, and has it sign the relay's state anew.
	RotateRelayKey = declare[None, RelayKey]("POST /relay-key/rotate")

	// RotateHostKey puts a new host key in the place of the old one, in every community.
	RotateHostKey = declare[None, HostKey]("POST /host-key/rotate")

	// Export returns one page of events, oldest first.
	Export = declare[Selection, transfer.Page]("POST /export")

	// Import takes one step of an import.
	Import = declare[ingest.Import, []ingest.Outcome]("POST /import")
)

// Backups are the copies that a Skep knows of.
type Backups struct {
	// Last is the last full backup, or null.
	Last *backup.Made `json:"last"`
	// Unavailable says why Skep cannot back this relay up, or is null.
	Unavailable *problem.Error `json:"unavailable"`
	// Snapshots are those of the database, newest first.
	Snapshots []backup.Snapshot `json:"snapshots"`
}

// RelayKey is the relay's public key.
type RelayKey struct {
	RelayPubkey string `json:"relay_pubkey"`
}

// HostKey is the public key that signs what the operator does.
type HostKey struct {
	HostPubkey string `json:"host_pubkey"`
}

// Selection is what to export. The zero value is every event.
type Selection struct {
	Channel string `json:"channel"` // an id or a name
	Since   int64  `json:"since"`
	// Format is "jsonl", the default, or "md" for a channel's transcript.
	Format string `json:"format"`
	// After is the "next" of the page before.
	After *transfer.Cursor `json:"after"`
}

// NewBackup asks for an archive.
type NewBackup struct {
	Passphrase backup.Passphrase `json:"passphrase"`
}

// SavedBackup is an archive that was stored. One that a browser downloaded has no path.
type SavedBackup struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
}

// Archive is a backup to restore.
type Archive struct {
	File       io.Reader         `json:"-" body:"raw"`
	Passphrase backup.Passphrase `json:"-" header:"Skep-Passphrase"`
	// Replace allows data that is in the folder to be set aside.
	Replace bool `json:"-" query:"replace"`
	// Size only scales the progress.
	Size int64 `json:"-" query:"size"`
}
