//go:build !windows

package bare

import (
	"errors"
	"os"
	"os/exec"
)

func hideWindow(*exec.Cmd) {}

// syncDir makes the names in dir survive a power cut.
func syncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
