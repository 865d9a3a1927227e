package backup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
)

// AutoFolder is where a data folder keeps its record of automatic backups, and for each backup
// the list of the copies that it needs.
const AutoFolder = "auto-backup"

const autoRecord = "record.json"

// Auto is a data folder's record of its automatic backups. It holds no secret: a backup is
// encrypted to a public key, whose other half only the passphrase opens.
//
// Only one Skep writes to a Folder, so it can tell from this record alone what to thin out, and
// reads back nothing that a sync program may have made a placeholder of.
type Auto struct {
	// Folder is this Skep's own, in the one that the operator chose.
	Folder string `json:"folder"`
	Off    bool   `json:"off"`
	// Recipient is the public key. It stays out of the Folder, so that writing there forges no backup.
	Recipient string `json:"recipient"`
	// Key is what keyName holds.
	Key []byte `json:"key"`
	// From is the backup that this data folder was restored from, or "".
	From string `json:"from"`
	// Backups are newest first.
	Backups []AutoBackup `json:"backups"`
	// Pending is a backup that was begun, and is not among them.
	Pending string `json:"pending"`
	// Failure is why the latest try failed, or nil.
	Failure *problem.Error `json:"failure"`

	dir string // the data folder
}

// AutoBackup is one automatic backup. Its Size leaves out the copies that it shares with others.
type AutoBackup struct {
	Made
	// Stamp tells whether the relay has changed since.
	Stamp string `json:"stamp"`
}

// AutoStatus is what an operator is told of automatic backups.
type AutoStatus struct {
	// Folder is this Skep's own, in the one that was chosen.
	Folder string `json:"folder"`
	// Off means that no more are made.
	Off bool `json:"off"`
	// Good is the newest backup of a sound database, or null.
	Good *Made `json:"good"`
	// Backups are those that are kept, newest first.
	Backups []Made `json:"backups"`
	// Failure is why the latest try failed, or null.
	Failure *problem.Error `json:"failure"`
}

// ReadAuto reads the record of the data folder at dir. It is Off if no folder was ever chosen,
// and after an error.
func ReadAuto(dir string) (*Auto, error) {
	path := filepath.Join(dir, AutoFolder, autoRecord)
	data, err := os.ReadFile(path)
	if err != nil {
		return &Auto{Off: true, dir: dir}, datadir.UnlessGone(err)
	}

	a := &Auto{dir: dir}
	if err := json.Unmarshal(data, a); err != nil {
		return &Auto{Off: true, dir: dir}, fmt.Errorf("%s is damaged, so choose the backup folder again: %w", path, err)
	}
	return a, nil
}

// ReadAutoStatus describes the automatic backups of the data folder at dir, and does not look at them.
func ReadAutoStatus(dir string) AutoStatus {
	a, err := ReadAuto(dir)
	status := AutoStatus{Folder: a.Folder, Off: a.Off, Backups: []Made{}, Failure: cmp.Or(problem.From(err), a.Failure)}
	for _, b := range a.Backups {
		status.Backups = append(status.Backups, b.Made)
	}

	if i := slices.IndexFunc(a.Backups, func(b AutoBackup) bool { return !b.name().salvaged }); i >= 0 {
		status.Good = &a.Backups[i].Made
	}
	return status
}

// Newest returns the newest backup, or the zero one.
func (a *Auto) Newest() AutoBackup {
	if len(a.Backups) == 0 {
		return AutoBackup{}
	}
	return a.Backups[0]
}

// TurnOff stops the backups, and leaves those that were made.
func (a *Auto) TurnOff() error {
	a.Off, a.Failure = true, nil
	return a.save()
}

// NoteFailure records why a backup failed. The same cause once more writes nothing.
func (a *Auto) NoteFailure(p *problem.Error) error {
	if a.Failure != nil && *a.Failure == *p {
		return nil
	}

	a.Failure = p
	return a.save()
}

func (a *Auto) save() error {
	if err := os.MkdirAll(filepath.Join(a.dir, AutoFolder), 0o700); err != nil {
		return err
	}
	return datadir.WriteJSON(filepath.Join(a.dir, AutoFolder, autoRecord), a)
}

func (b AutoBackup) name() backupName {
	name, _ := parseBackupName(filepath.Base(b.Path))
	return name
}
