package bare

import (
	"context"
	"errors"
	"strings"
)

// fsck lets pass what strict does.
var fsck = []string{
	"-c", "fsck.badTimezone=ignore", "-c", "fsck.missingSpaceBeforeDate=ignore", "-c", "fsck.zeroPaddedFilemode=ignore",
	"fsck", "--no-dangling", "--no-progress",
}

// Damage reads all of a repository, and returns git's first complaint about it, or "".
// Without git it finds nothing.
func (f *Folder) Damage(ctx context.Context, id string) (string, error) {
	program, err := f.Program(ctx)
	if errors.Is(err, ErrNoGit) {
		return "", nil
	}

	// A push may repack, and take away a pack that is about to be read.
	var out string
	err = f.hold(ctx, id, func(dir string) (err error) {
		out, err = runner{program: program.Path, dir: dir}.output(ctx, "", fsck...)
		return err
	})

	exit, failed := errors.AsType[*exitError](err)
	if !failed {
		return "", err
	}

	for line := range strings.Lines(exit.stderr + "\n" + out) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "notice") && !strings.HasPrefix(line, "warning") {
			return line, nil
		}
	}

	return "fsck failed", nil
}
