package runner

import (
	"os/exec"
	"strconv"
)

// killWithChildren makes the end of a command's context kill all that it started, too.
func killWithChildren(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		//nolint:noctx // the context has ended
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}
