package control

import (
	"cmp"
	"net/http"
	"os"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/git"
)

const (
	// backupFresh is how long a backup is recent enough to need no remark.
	backupFresh = 7 * 24 * time.Hour
	// missingShown is how many missing files are named one by one.
	missingShown = 20
)

func checkBackups(c *call) (findings []Finding, _ error) {
	if p := c.SnapshotFailure(); p != nil {
		findings = append(findings, found(Fault, "The last snapshot of the database failed. %s", problemText(p)).
			with(&Fix{Label: "Try again", Command: "skep snapshot create", Method: http.MethodPost, Path: "/snapshots"}))
	}
	if p := problem.From(c.CanBackUp()); p != nil {
		return append(findings, found(Note, "%s", problemText(p))), nil
	}
	fix := &Fix{Label: "Open Backup", Command: "skep backup skep-backup.age", Screen: "backup"}
	last := backup.Last(c.Folder.Path())
	if last == nil {
		return append(findings, found(Note, "No full backup has been made. If this computer is lost, so is the history.").with(fix)), nil
	}
	madeAt, now := time.Unix(last.MadeAt, 0), c.Clock.Now()
	finding := found(Fine, "The last full backup was made on %s.", madeAt.Format("2006-01-02 at 15:04"))
	if now.Sub(madeAt) > backupFresh {
		finding = found(Note, "The last full backup was made %s.", humanize.RelTime(madeAt, now, "ago", "")).with(fix)
	}
	if len(last.Damage) > 0 {
		finding = found(Warning, "The last full backup was made from damaged data. Keep the one before it until you have made a sound one. %s",
			last.Damage[0]).with(fix)
	}
	return append(findings, finding), nil
}

func problemText(p *problem.Error) string {
	if p.Fix == "" {
		return p.Message
	}
	return p.Message + " " + p.Fix
}

func repairFix() *Fix {
	return &Fix{
		Label: "Repair", Command: "skep repair", Method: http.MethodPost, Path: "/repair",
		Confirm: "The relay stops while its database is rebuilt. A damaged event comes back from a snapshot, or is lost. " +
			"The old file is set aside.",
	}
}

func checkNoticedDamage(c *call) (findings []Finding, _ error) {
	// The relay goes on writing to a file that it has open, but could not open it again.
	if info, err := os.Stat(c.DatabaseFile); err == nil && info.Mode().Perm()&0o200 == 0 {
		findings = append(findings, found(Fault, "%s", problemText(daemon.ErrReadOnly(c.DatabaseFile))))
	}

	switch p := problem.From(c.NoticedDamage()); {
	case p == nil:
	case p.Kind == problem.DatabaseDamaged:
		findings = append(findings, found(Fault, "%s", p.Message).with(repairFix()))
	default:
		findings = append(findings, found(Fault, "%s", problemText(p)))
	}
	return findings, nil
}

func checkDatabase(c *call) ([]Finding, error) {
	if c.DatabaseFile == "" {
		return []Finding{found(Note, "The database is PostgreSQL's, so Skep checks only the events that it reads, and takes no snapshots.")}, nil
	}
	switch err := c.CheckDatabase(c.ctx); {
	case err == nil:
		return []Finding{found(Fine, "The database is sound: every page, index, reference and event was read.")}, nil
	case problem.From(err).Kind == problem.DatabaseDamaged:
		return []Finding{found(Fault, "%s", problemText(problem.From(err))).with(repairFix())}, nil
	default:
		return nil, err
	}
}

func checkFiles(c *call) (findings []Finding, _ error) {
	missing, err := c.DamagedFiles(c.ctx, c.community)
	if err == nil && len(missing) == 0 {
		return []Finding{found(Fine, "Every uploaded file is there.")}, nil
	}
	for _, file := range missing[:min(len(missing), missingShown)] {
		findings = append(findings, found(Fault, "The uploaded file %.80q (%s) is missing, or not whole. Upload it again, put it back from a backup, or forget it.",
			cmp.Or(file.Filename, file.SHA256), humanize.Bytes(uint64(file.Size))).with(&Fix{
			Label: "Forget it", Command: "skep file delete " + file.SHA256, Confirm: "Links to it stay broken until someone uploads it again.",
			Method: http.MethodDelete, Path: "/files/" + file.SHA256,
		}))
	}
	if more := len(missing) - missingShown; more > 0 {
		findings = append(findings, found(Fault, "Missing uploaded files that are not named here: %d.", more))
	}
	return findings, err
}

func checkRepositories(c *call) (findings []Finding, _ error) {
	all, err := store.Get(c.ctx, c.DB, c.community.ID, func(tx store.Tx) ([]git.Repository, error) { return tx.Repositories.All() })
	for _, repo := range all {
		damage, err := c.RepositoryDamage(c.ctx, repo)
		if err != nil {
			return findings, err
		}
		if damage != "" {
			findings = append(findings, found(Fault, "%s Put that folder back from a backup, or delete the repository and push it again.", damage))
		}
	}
	if len(all) > 0 && len(findings) == 0 {
		findings = append(findings, found(Fine, "Every repository is there."))
	}
	return findings, err
}
