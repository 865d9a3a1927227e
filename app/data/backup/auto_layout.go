package backup

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skep-relay/skep/app/host/datadir"
)

// What is in a Skep's folder of automatic backups.
const (
	// keyName is an age identity file, encrypted with the passphrase. All else is encrypted to that identity.
	keyName = "key.age"
	// archivesFolder has an archive for each backup, without the files that never change.
	archivesFolder = "backups"
	// copiesFolder has those files, each in a tar file of its own.
	copiesFolder = "files"
	// fromName names the backup in another Skep's folder that this one goes on from.
	fromName   = "from.txt"
	readmeName = "README.txt"

	// listName is an archive's last entry. A line has the path of a copy, a space, and the name of its file.
	listName = "files.txt"
)

//go:embed auto_readme.txt
var readme []byte

const backupTimeLayout = "2006-01-02T150405Z"

// These match only what Skep writes, and so none of a sync program's conflict copies.
var (
	backupPattern = regexp.MustCompile(`^(\d{4}-\d\d-\d\dT\d{6}Z)-(\d{1,9})(\.damaged)?\.age$`)
	copyPattern   = regexp.MustCompile(`^files/[0-9a-f]{2}/[0-9a-f]{32}\.age$`)
)

// backupName is the name of an automatic backup's archive.
type backupName struct {
	at time.Time
	// number orders backups, whatever the clock did.
	number int
	// salvaged means that it has only what was sound of a damaged database.
	salvaged bool
}

func (n backupName) String() string {
	name := fmt.Sprintf("%s-%d", n.at.UTC().Format(backupTimeLayout), n.number)
	if n.salvaged {
		name += ".damaged"
	}
	return name + ".age"
}

func parseBackupName(name string) (backupName, bool) {
	match := backupPattern.FindStringSubmatch(name)
	if match == nil {
		return backupName{}, false
	}

	at, err := time.Parse(backupTimeLayout, match[1])
	number, _ := strconv.Atoi(match[2]) // The pattern has checked it.
	return backupName{at: at, number: number, salvaged: match[3] != ""}, err == nil
}

// backupsIn lists the backups in a Skep's folder, newest first.
func backupsIn(folder string) (names []backupName, _ error) {
	entries, err := os.ReadDir(filepath.Join(folder, archivesFolder))
	for _, entry := range slices.Backward(entries) {
		if name, ok := parseBackupName(standsFor(entry.Name())); ok {
			names = append(names, name)
		}
	}

	slices.SortStableFunc(names, func(a, b backupName) int { return cmp.Compare(b.number, a.number) })
	return names, datadir.UnlessGone(err)
}

// iCloud puts a small file of another name in the place of one that it has moved off the disk.
// Other sync programs' placeholders have the name and size of the file.
const placeholderSuffix = ".icloud"

// standsFor returns the name of the file that a placeholder stands for. Any other name passes through.
func standsFor(name string) string {
	if file, ok := strings.CutSuffix(name, placeholderSuffix); ok {
		return strings.TrimPrefix(file, ".")
	}
	return name
}

// isInCloud reports whether there is a placeholder for the file at path.
func isInCloud(path string) bool {
	return exists(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+placeholderSuffix))
}

// lookFor reports whether a file is there with all of its size, or stands as a placeholder.
func lookFor(path string, size int64) (there bool, _ error) {
	info, err := os.Stat(path)
	if err != nil {
		return isInCloud(path), datadir.UnlessGone(err)
	}
	return info.Size() == size, nil
}

// isThere is lookFor where a doubt costs only another copy, or a warning.
func isThere(path string, size int64) bool {
	there, _ := lookFor(path, size)
	return there
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
