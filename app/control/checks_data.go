package control

import (
	"cmp"
	"net/http"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/skep-relay/skep/app/backup"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/git"
	"github.com/skep-relay/skep/relay/store"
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
	return append(findings, finding), nil
}

func problemText(p *problem.Error) string {
	if p.Fix == "" {
		return p.Message
	}
	return p.Message + " " + p.Fix
}

func checkDatabase(c *call) ([]Finding, error) {
	if c.DatabaseFile == "" {
		return []Finding{found(Note, "The database is PostgreSQL's, so Skep neither checks it for damage nor takes snapshots of it.")}, nil
	}
	switch err := c.CheckDatabase(c.ctx); {
	case err == nil:
		return []Finding{found(Fine, "The database is sound: every page, index and reference was read.")}, nil
	case problem.From(err).Kind == problem.DatabaseDamaged:
		return []Finding{found(Fault, "%s", problemText(problem.From(err))).with(&Fix{Label: "Open Backup", Screen: "backup"})}, nil
	default:
		return nil, err
	}
}

func checkFiles(c *call) (findings []Finding, _ error) {
	missing, err := c.API.Files.Missing(c.ctx, c.community)
	if err == nil && len(missing) == 0 {
		return []Finding{found(Fine, "Every uploaded file is there.")}, nil
	}
	for _, file := range missing[:min(len(missing), missingShown)] {
		findings = append(findings, found(Fault, "The uploaded file %.80q (%s) is missing, or not whole. Put it back from a backup, or forget it.",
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
		if repo.PushedAt != 0 && !c.API.Git.Folder.HasObjects(repo.ID) {
			findings = append(findings, found(Fault, "The repository %q has lost its commits, which were in %s. Push it again, or put that folder back from a backup.",
				repo.Name, c.API.Git.Folder.Path(repo.ID)))
		}
	}
	if len(all) > 0 && len(findings) == 0 {
		findings = append(findings, found(Fine, "Every repository is there."))
	}
	return findings, err
}
