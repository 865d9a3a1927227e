package doctor

import (
	"cmp"
	"net/http"
	"os"

	"github.com/dustin/go-humanize"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/git"
)

// missingShown is how many missing files are named one by one.
const missingShown = 20

func problemText(p *problem.Error) string {
	if p.Fix == "" {
		return p.Message
	}
	return p.Message + " " + p.Fix
}

func repairFix() *Fix {
	return &Fix{
		Label: "Repair", Command: "skep repair", Method: http.MethodPost, Path: "/repair",
		Confirm: "The relay stops while its database is rebuilt. " +
			"A damaged event comes back from a snapshot, or is lost. The old file is set aside.",
	}
}

func checkNoticedDamage(d *Doctor) (findings []Finding, _ error) {
	// The relay goes on writing to a file that it has open, but could not open it again.
	if isReadOnly(d.DatabaseFile) {
		findings = append(findings, found(Fault, "%s", problemText(daemon.ErrReadOnly(d.DatabaseFile))))
	}

	switch p := problem.From(d.NoticedDamage()); {
	case p == nil:
	case p.Kind == problem.DatabaseDamaged:
		findings = append(findings, found(Fault, "%s", p.Message).with(repairFix()))
	default:
		findings = append(findings, found(Fault, "%s", problemText(p)))
	}
	return findings, nil
}

func isReadOnly(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	return info.Mode().Perm()&0o200 == 0
}

func checkDatabase(d *Doctor) ([]Finding, error) {
	if d.DatabaseFile == "" {
		return []Finding{found(Note, "The database is PostgreSQL's, "+
			"so Skep checks only the events that it reads, and takes no snapshots.")}, nil
	}

	err := d.CheckDatabase(d.ctx)
	if err == nil {
		return fine("The database is sound: every page, index, reference and event was read.")
	}

	if p := problem.From(err); p.Kind == problem.DatabaseDamaged {
		return []Finding{found(Fault, "%s", problemText(p)).with(repairFix())}, nil
	}
	return nil, err
}

func checkFiles(d *Doctor) (findings []Finding, _ error) {
	missing, err := d.DamagedFiles(d.ctx, d.community)
	if err != nil {
		return nil, err
	}
	if len(missing) == 0 {
		return fine("Every uploaded file is there.")
	}

	for _, file := range missing[:min(len(missing), missingShown)] {
		name, size := cmp.Or(file.Filename, file.SHA256), humanize.Bytes(uint64(file.Size))
		finding := found(Fault, "The uploaded file %.80q (%s) is missing, or not whole. "+
			"Upload it again, put it back from a backup, or forget it.", name, size)
		findings = append(findings, finding.with(&Fix{
			Label: "Forget it", Command: "skep file delete " + file.SHA256,
			Confirm: "Links to it stay broken until someone uploads it again.",
			Method:  http.MethodDelete, Path: "/files/" + file.SHA256,
		}))
	}

	if more := len(missing) - missingShown; more > 0 {
		findings = append(findings, found(Fault, "Missing uploaded files that are not named here: %d.", more))
	}
	return findings, nil
}

func checkRepositories(d *Doctor) (findings []Finding, _ error) {
	all, err := store.Get(d.ctx, d.DB, d.community.ID, func(tx store.Tx) ([]git.Repository, error) {
		return tx.Repositories.All()
	})
	if err != nil {
		return nil, err
	}

	for _, repo := range all {
		damage, err := d.RepositoryDamage(d.ctx, repo)
		if err != nil {
			return findings, err
		}
		if damage != "" {
			findings = append(findings, found(Fault,
				"%s Put that folder back from a backup, or delete the repository and push it again.", damage))
		}
	}

	if len(all) > 0 && len(findings) == 0 {
		return fine("Every repository is there.")
	}
	return findings, nil
}
