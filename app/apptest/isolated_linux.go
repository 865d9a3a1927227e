package apptest

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// Isolated reports whether the test runs with a network and mounts of its own. If not, it
// runs the test again in a process that does, and the caller has nothing left to do.
func Isolated(t *testing.T) bool {
	t.Helper()
	const marker = "SKEP_TEST_ISOLATED"
	ip := Program(t, "ip")
	if os.Getenv(marker) == t.Name() {
		require.NoError(t, exec.Command(ip, "link", "set", "lo", "up").Run())
		return true
	}
	t.Parallel()
	const namespaces = syscall.CLONE_NEWNET | syscall.CLONE_NEWNS
	for _, attr := range []*syscall.SysProcAttr{{Unshareflags: namespaces}, {
		Cloneflags:  syscall.CLONE_NEWUSER | namespaces,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}} {
		// Some systems grant a user namespace, but no rights in it.
		try := exec.Command(ip, "link", "add", "type", "veth")
		if try.SysProcAttr = attr; try.Run() != nil {
			continue
		}
		cmd := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$", "-test.timeout", "5m")
		cmd.SysProcAttr, cmd.Env = attr, append(os.Environ(), marker+"="+t.Name(), "GORACE=atexit_sleep_ms=0")
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return false
	}
	const why = "this user cannot make network namespaces with veth links"
	if os.Getenv("CI") == "" {
		t.Skip(why)
	}
	t.Fatal(why)
	return false
}
