//go:build unix

package runner

import (
	"os/exec"
	"syscall"
)

// killWithChildren makes the end of a command's context kill all that it started, too.
func killWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
