//go:build unix

package runner

import (
	"io"
	"os/exec"
	"strconv"
	"syscall"
)

// killWithChildren makes the end of a command's context kill all that it started, too.
func killWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// tie has a process group killed if this process dies, however it does, before untie is called.
// A shell waits for that on a pipe, which the system closes.
func tie(group int) (untie func(), _ error) {
	//nolint:gosec,noctx // its argument is a number, and it ends with its input
	guard := exec.Command("/bin/sh", "-c", `read line || kill -s KILL -- "-$0"`, strconv.Itoa(group))
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // What kills this process's group must spare it.
	pipe, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}

	return func() {
		_, _ = io.WriteString(pipe, "\n") // It fails only if the shell is gone.
		_ = guard.Wait()
	}, nil
}
