package doctor

import (
	"net/http"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/problem"
)

// backupFresh is how long a backup made by hand is recent enough to need no remark.
const backupFresh = 7 * 24 * time.Hour

const backupTimeLayout = "2006-01-02 at 15:04"

func checkBackups(d *Doctor) (findings []Finding, _ error) {
	if p := d.SnapshotFailure(); p != nil {
		findings = append(findings, found(Fault, "The last snapshot of the database failed. %s", problemText(p)).
			with(&Fix{
				Label: "Try again", Command: "skep snapshot create", Method: http.MethodPost, Path: "/snapshots",
			}))
	}

	if auto := backup.ReadAutoStatus(d.Folder.Path()); !auto.Off || auto.Failure != nil {
		return append(findings, autoBackupFinding(auto)), nil //nolint:nilerr // the failure is the finding
	}
	if p := problem.From(d.CanBackUp()); p != nil {
		return append(findings, found(Note, "%s", problemText(p))), nil
	}
	return append(findings, backupFinding(d)), nil
}

func chooseBackupFolder() *Fix {
	return &Fix{Label: "Open Backup", Command: "skep backup auto DIR", Screen: "backup"}
}

func backupFinding(d *Doctor) Finding {
	fix := chooseBackupFolder()
	last := backup.Last(d.Folder.Path())
	if last == nil {
		return found(Note, "No backups are being made. If this computer is lost, so is the history.").with(fix)
	}
	if len(last.Damage) > 0 {
		return found(Warning, "The last full backup was made from damaged data. "+
			"Keep the one before it until you have made a sound one. %s", last.Damage[0]).with(fix)
	}

	madeAt, now := time.Unix(last.MadeAt, 0), d.Clock.Now()
	if now.Sub(madeAt) > backupFresh {
		return found(Note, "The last full backup was made %s.", humanize.RelTime(madeAt, now, "ago", "")).with(fix)
	}
	return found(Fine, "The last full backup was made on %s.", madeAt.Format(backupTimeLayout))
}

func autoBackupFinding(auto backup.AutoStatus) Finding {
	good := "There is no good one yet."
	if auto.Good != nil {
		good = "The newest good one is of " + time.Unix(auto.Good.MadeAt, 0).Format(backupTimeLayout) + "."
	}

	switch {
	case auto.Failure != nil:
		return found(Warning, "Automatic backups are failing. %s %s", good, problemText(auto.Failure)).
			with(chooseBackupFolder())
	case len(auto.Backups) == 0:
		return found(Note, "The first automatic backup is not made yet.").with(backUpNow())
	case len(auto.Backups[0].Damage) > 0:
		return found(Warning, "The latest automatic backup met damage, so the last one from before is kept. %s",
			auto.Backups[0].Damage[0]).with(&Fix{Label: "Open Backup", Command: "skep backup auto", Screen: "backup"})
	}
	return found(Fine, "Automatic backups go to %s. %s", auto.Folder, good)
}

func backUpNow() *Fix {
	return &Fix{Label: "Back up now", Command: "skep backup auto --now", Method: http.MethodPost, Path: "/backups/auto"}
}

// checkBackupFolder is slow, because a share may be, and a drive has to wake.
func checkBackupFolder(d *Doctor) ([]Finding, error) {
	auto, _ := backup.ReadAuto(d.Folder.Path()) // checkBackups tells of a damaged record, and of a failure.
	if auto.Off || auto.Failure != nil {
		return nil, nil //nolint:nilerr // as above
	}

	if err := auto.Check(); err != nil {
		text := problemText(daemon.ExplainAutoFailure(auto.Folder, err))
		return []Finding{found(Warning, "%s", text).with(backUpNow())}, nil
	}
	return fine("The backup folder is there, with all that its newest backup needs.")
}
