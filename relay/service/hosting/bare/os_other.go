//go:build !windows

package bare

import "os/exec"

func hideWindow(*exec.Cmd) {}
