package api

import (
	"cmp"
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

	// StartAutoBackups has Skep keep encrypted backups in a folder of its computer.
	StartAutoBackups = declare[AutoBackups, backup.AutoStatus]("PUT /backups/auto")

	// StopAutoBackups makes no more, and leaves those that were made.
	StopAutoBackups = declare[None, backup.AutoStatus]("DELETE /backups/auto")

	// AutoBackUpNow makes an automatic backup, and reads back all that it shares with earlier ones.
	AutoBackUpNow = declare[None, backup.AutoStatus]("POST /backups/auto")

	// RestoreFolder is Restore for automatic backups in a folder of Skep's computer. If none is whole,
	// it answers 422.
	RestoreFolder = declare[daemon.FolderToRestore, daemon.Restored]("POST /restore/folder")

	// GetProgress returns that of the backup or restore under way.
	GetProgress = declare[None, daemon.Progress]("GET /backups/progress")

	// CancelProgress stops the backup or restore under way. It is for the window, whose calls cannot be hung
	// up.
	CancelProgress = declare[None, None]("DELETE /backups/progress")

	// TakeSnapshot copies the database into the data folder's snapshots.
	TakeSnapshot = declare[None, backup.Snapshot]("POST /snapshots")

	// TakeNamedSnapshot copies the database, the files and the repositories, to be kept until it is deleted.
	TakeNamedSnapshot = declare[ByName, backup.Snapshot]("POST /snapshots/{name}")

	// DeleteSnapshot deletes a snapshot, or what a restore set aside.
	DeleteSnapshot = declare[ByName, backup.Snapshot]("DELETE /snapshots/{name}")

	// RestoreSnapshot goes back to a snapshot, to what was set aside, or to a saved copy, whose name is its
	// absolute path. It sets aside what that replaces.
	RestoreSnapshot = declare[ByName, daemon.Restored]("POST /snapshots/{name}/restore")

	// Repair rebuilds the database from all that is sound in it, and sets the old one aside.
	Repair = declare[None, daemon.Repaired]("POST /repair")

	// RotateRelayKey gives the relay a new key, and has it sign the relay's state anew.
	RotateRelayKey = declare[None, RelayKey]("POST /relay-key/rotate")

	// RotateHostKey puts a new host key in the place of the old one, in every community.
	RotateHostKey = declare[None, HostKey]("POST /host-key/rotate")

	// Export returns one page of events, oldest first.
	Export = declare[Selection, transfer.Page]("POST /export")

	// ExportAll answers with all of an export. It ends with an error if it had to leave out what is damaged.
	ExportAll = declare[WholeExport, Stream]("POST /export/all")

	// Import takes one step of an import.
	Import = declare[ingest.Import, []ingest.Outcome]("POST /import")
)

// Backups are the copies that a Skep knows of.
type Backups struct {
	// Last is the last backup that was made by hand or restored, or null.
	Last *backup.Made `json:"last"`
	// Auto describes the automatic backups.
	Auto backup.AutoStatus `json:"auto"`
	// Unavailable says why Skep cannot back this relay up, or is null.
	Unavailable *problem.Error `json:"unavailable"`
	// Snapshots are those of the database, newest first.
	Snapshots []backup.Snapshot `json:"snapshots"`
	// SetAside is what restores and repairs replaced, newest first.
	SetAside []backup.Snapshot `json:"set_aside"`
}

// RelayKey is the relay's public key.
type RelayKey struct {
	RelayPubkey string `json:"relay_pubkey"`
}

// HostKey is the public key that signs what the operator does.
type HostKey struct {
	HostPubkey string `json:"host_pubkey"`
}

// Selection is what to export.
type Selection = transfer.Selection

// WholeExport is a selection, and where to take it from.
type WholeExport struct {
	Selection
	// From is a name as RestoreSnapshot takes it, or "" for the relay as it is now.
	From string `json:"from"`
}

// ChosenFormat returns the format, or its default.
func (e WholeExport) ChosenFormat() transfer.Format {
	if e.Author != "" {
		return cmp.Or(e.Format, transfer.Zip)
	}
	return cmp.Or(e.Format, transfer.Events)
}

// NewBackup asks for an archive.
type NewBackup struct {
	Passphrase backup.Passphrase `json:"passphrase"`
}

// AutoBackups says where automatic backups go. Skep does not keep the passphrase.
type AutoBackups struct {
	Folder     string            `json:"folder"`
	Passphrase backup.Passphrase `json:"passphrase"`
	// Wait holds the answer until the first is made.
	Wait bool `json:"wait"`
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
