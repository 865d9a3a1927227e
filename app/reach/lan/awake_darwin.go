package lan

import (
	"os"
	"os/exec"
	"strconv"
)

// pluggedIn leaves the question to the system: caffeinate -s counts only on mains power.
func pluggedIn() bool { return true }

// preventSleep runs caffeinate, which ends by itself if this process dies.
func preventSleep() (allow func(), err error) {
	cmd := exec.Command("/usr/bin/caffeinate", "-s", "-w", strconv.Itoa(os.Getpid()))
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}, nil
}
