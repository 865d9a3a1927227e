package build_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/reach/lan"
)

// script runs one of this folder's scripts in dir, and returns all that it printed.
func script(t *testing.T, dir, name string, args ...string) (string, error) {
	t.Helper()
	path, err := filepath.Abs(name)
	require.NoError(t, err)
	cmd := exec.Command("sh", append([]string{path}, args...)...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(data)
}

func TestInstallAndUninstall(t *testing.T) {
	const prefix = "/home/me/R&D apps"
	work, dest := t.TempDir(), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(work, "skep"), nil, 0o600))
	install := func(what, prefix string) (files []string) {
		out, err := script(t, work, "install.sh", what, dest, prefix, "skep")
		require.NoError(t, err, out)
		require.NoError(t, fs.WalkDir(os.DirFS(dest+prefix), ".", func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files = append(files, entry.Name())
			}
			return err
		}))
		return files
	}

	require.ElementsMatch(t, []string{"skep", "skep.desktop", "skep.png", "skep.service"}, install("desktop", prefix))
	require.Contains(t, read(t, dest, prefix, "share/applications/skep.desktop"), "\nExec=\""+prefix+"/bin/skep\"\n")
	require.Contains(t, read(t, dest, prefix, "share/systemd/user/skep.service"),
		"\nExecStart=\""+prefix+"/bin/skep\" serve\n")
	require.ElementsMatch(t, []string{"skep", "skep.service"}, install("headless", prefix),
		"no menu entry without a window")
	require.Empty(t, install("remove", prefix))

	require.Contains(t, install("headless", "/usr/local/"), "skep@.service")
	require.Empty(t, install("remove", "/usr/local"))

	for _, bad := range []string{"", "~/.local", "/50%", `/a"b`} {
		out, err := script(t, work, "install.sh", "desktop", dest, bad, "skep")
		require.Error(t, err)
		require.Contains(t, out, "PREFIX must")
	}
}

func TestVersion(t *testing.T) {
	dir := t.TempDir()
	after := func(commands string) string {
		cmd := exec.Command("sh", "-ec",
			`git() { command git -c user.name=t -c user.email=t@example.com "$@"; }; `+commands)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH")}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		version, err := script(t, dir, "version.sh")
		require.NoError(t, err, version)
		return version
	}
	require.Equal(t, "0.0.0", after("echo 1 >file"))
	require.Regexp(t, `^0\.0\.0\+1\.g[0-9a-f]+$`, after("git init; git add file; git commit -m 1"))
	require.Equal(t, "1.2.3-rc1", after("git tag v1.2.3-rc1"))
	require.Regexp(t, `^1\.2\.3-rc1\+1\.g[0-9a-f]+$`, after("git commit --allow-empty -m 2"))
	require.Equal(t, "1.2.3", after("git tag v1.2.3"))
	require.Regexp(t, `^1\.2\.3\+0\.g[0-9a-f]+\.dirty$`, after("echo 2 >file"))
}

// macOS keeps an app from announcing a service that its bundle does not declare.
func TestTheBundleDeclaresTheService(t *testing.T) {
	require.Contains(t, read(t, "darwin/Info.plist"),
		"<key>NSBonjourServices</key><array><string>"+lan.Service+"</string>")
}
