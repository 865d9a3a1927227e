package backup

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/skep-relay/skep/app/host/datadir"
)

// latestKept is how many of the latest backups are kept, however close together they are.
const latestKept = 12

// periods say of how many days, weeks and months the last backup is kept. Only those that have a
// backup count, so neither a long silence nor a wrong clock empties the folder.
var periods = []struct {
	kept int
	of   func(time.Time) string
}{
	{7, func(t time.Time) string { return t.Format(time.DateOnly) }},
	{4, func(t time.Time) string { return fmt.Sprint(t.ISOWeek()) }},
	{12, func(t time.Time) string { return t.Format("2006-01") }},
}

// toKeep picks from backups that are newest first. One of a damaged database is kept only while it
// is the newest, and pushes out no other. The newest that met no damage at all is always kept.
func toKeep(backups []AutoBackup) map[string]bool {
	keep := map[string]bool{backups[0].Path: true}
	if i := slices.IndexFunc(backups, func(b AutoBackup) bool { return len(b.Damage) == 0 }); i >= 0 {
		keep[backups[i].Path] = true
	}

	sound := slices.DeleteFunc(slices.Clone(backups), func(b AutoBackup) bool { return b.name().salvaged })
	for _, b := range sound[:min(len(sound), latestKept)] {
		keep[b.Path] = true
	}

	for _, period := range periods {
		seen := map[string]bool{}
		for _, b := range sound {
			if key := period.of(time.Unix(b.MadeAt, 0).UTC()); !seen[key] && len(seen) < period.kept {
				seen[key], keep[b.Path] = true, true
			}
		}
	}
	return keep
}

// thin removes the backups that are not to be kept, and then the copies that no other needs.
func (a *Auto) thin() error {
	whole, err := a.stillThere()
	if err != nil {
		return fmt.Errorf("the backup is made, but old ones are not removed: %w", err)
	}
	if len(whole) == 0 {
		return ErrFolderMissing
	}

	keep := toKeep(whole)
	dropped := map[string]bool{}
	for _, b := range a.Backups {
		dropped[archivesFolder+"/"+b.name().String()] = !keep[b.Path]
	}
	if err := a.removeFiles(func(name string) bool { return dropped[name] }); err != nil {
		return err
	}

	a.Backups = slices.DeleteFunc(whole, func(b AutoBackup) bool { return !keep[b.Path] })
	if err := a.save(); err != nil {
		return err
	}
	return errors.Join(a.removeUnneeded(), a.forgetNeeds())
}

// stillThere leaves out the backups that have gone from the Folder, which must not take the place of
// one that has not. One that cannot be looked at, as when a share falters, has not gone.
func (a *Auto) stillThere() (whole []AutoBackup, _ error) {
	for _, b := range a.Backups {
		there, err := lookFor(b.Path, b.Size)
		if err != nil {
			return nil, err
		}
		if there {
			whole = append(whole, b)
		}
	}
	return whole, nil
}

// removeUnneeded removes nothing unless it knows what each backup needs.
func (a *Auto) removeUnneeded() error {
	needed := needs{}
	for _, b := range a.Backups {
		its, err := a.readNeeds(b)
		if err != nil {
			return fmt.Errorf("the backup is made, but old files are not removed: %w", err)
		}
		maps.Copy(needed, its)
	}

	return a.removeFiles(func(name string) bool {
		_, isNeeded := needed[name]
		return copyPattern.MatchString(name) && !isNeeded
	})
}

// isDraft holds for what a killed backup leaves, on a disk where a draft has a name.
func isDraft(name string) bool {
	of := datadir.DraftOf(name)
	return copyPattern.MatchString(of) || backupPattern.MatchString(path.Base(of)) ||
		slices.Contains([]string{keyName, readmeName, fromName}, of)
}

// removeFiles removes the files of the Folder, or their placeholders, whose paths in it are picked.
func (a *Auto) removeFiles(picked func(name string) bool) error {
	return fs.WalkDir(os.DirFS(a.Folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() || !picked(path.Join(path.Dir(name), standsFor(entry.Name()))) {
			return nil
		}
		return datadir.UnlessGone(os.Remove(inFolder(a.Folder, name)))
	})
}

// needs are the copies that a backup needs, by their paths in the Folder.
type needs map[string]written

func (a *Auto) needsPath(b AutoBackup) string {
	return filepath.Join(a.dir, AutoFolder, b.name().String()+".needs")
}

func (a *Auto) readNeeds(b AutoBackup) (needs, error) {
	n := needs{}
	if err := datadir.ReadJSON(a.needsPath(b), &n); err != nil {
		return nil, err
	}
	return n, nil
}

// forgetNeeds removes the needs of the backups that are no longer kept.
func (a *Auto) forgetNeeds() error {
	entries, err := os.ReadDir(filepath.Join(a.dir, AutoFolder))
	for _, entry := range entries {
		path := filepath.Join(a.dir, AutoFolder, entry.Name())
		kept := slices.ContainsFunc(a.Backups, func(b AutoBackup) bool { return a.needsPath(b) == path })
		if !kept && entry.Name() != autoRecord {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}
