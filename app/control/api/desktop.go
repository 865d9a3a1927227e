package api

import (
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
)

var (
	// GetDesktop describes the desktop app. Only the window's own page can call this and the paths under it.
	GetDesktop = declare[None, Desktop]("GET /desktop")

	// SetStartAtLogin says whether Skep starts when the user logs in.
	SetStartAtLogin = declare[bool, None]("PUT /desktop/start-at-login")

	// SaveBackup asks where to save a backup, and writes it there.
	SaveBackup = declare[BackupToSave, backup.Made]("POST /desktop/backup")

	// SaveExport asks where to save an export, and writes it there.
	SaveExport = declare[ExportToSave, ChosenFile]("POST /desktop/export")

	// ChooseBackup asks for a backup's file.
	ChooseBackup = declare[None, ChosenFile]("POST /desktop/choose-backup")

	// ChooseBackupFolder asks for a folder of automatic backups.
	ChooseBackupFolder = declare[None, ChosenFile]("POST /desktop/choose-backup-folder")

	// RestoreFile restores a backup's file, and sets the present data aside.
	RestoreFile = declare[BackupToRestore, daemon.Restored]("POST /desktop/restore")

	// AskToQuit quits, after a question if that takes a community offline.
	AskToQuit = declare[None, None]("POST /desktop/ask-quit")

	// Quit quits at once.
	Quit = declare[None, None]("POST /desktop/quit")
)

// Desktop is the state of the desktop app.
type Desktop struct {
	StartAtLogin bool `json:"start_at_login"`
	// Attached means that the window shows a relay which another process runs.
	Attached bool `json:"attached"`
}

// BackupToSave is a backup for the window to write.
type BackupToSave struct {
	// Name is the file name to suggest.
	Name       string            `json:"name"`
	Passphrase backup.Passphrase `json:"passphrase"`
}

// ExportToSave is an export for the window to write.
type ExportToSave struct {
	WholeExport
	// Name is the file name to suggest.
	Name string `json:"name"`
}

// ChosenFile has an empty path if none was chosen.
type ChosenFile struct {
	Path string `json:"path"`
}

// BackupToRestore is a backup for the window to read.
type BackupToRestore struct {
	Path       string            `json:"path"`
	Passphrase backup.Passphrase `json:"passphrase"`
}
