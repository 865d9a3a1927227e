// Package gittest drives a real git as a user would, for tests.
package gittest

import (
	"cmp"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Require skips the test if git is not installed. In CI it fails instead.
func Require(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		missing(t, "git is not installed")
	}
}

// Recent returns the path of a git that can use the credential helper, which
// "make test" names in SKEP_TEST_GIT. Without one it acts as [Require] does.
func Recent(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath(os.Getenv("SKEP_TEST_GIT"))
	if err != nil {
		missing(t, "SKEP_TEST_GIT names no git 2.46 or newer; see build/recent-git.sh")
	}
	return path
}

func missing(t testing.TB, what string) {
	t.Helper()
	require.Empty(t, os.Getenv("CI"), what)
	t.Skip(what)
}

// Client is a user's working copy, cut off from this computer's git settings.
type Client struct {
	Dir     string
	Program string   // "git" if empty
	Options []string // placed before each command
	Env     []string

	t testing.TB
}

// NewClient returns a Client in an empty folder.
func NewClient(t testing.TB, options ...string) *Client {
	t.Helper()
	Require(t)
	return &Client{Dir: t.TempDir(), Options: options, t: t}
}

// Command prepares a git command.
func (c *Client) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(c.Program, "git"), slices.Concat([]string{
		"-c", "user.name=tester", "-c", "user.email=tester@example.invalid",
		"-c", "init.defaultBranch=main", "-c", "core.fsync=none", "-c", "maintenance.auto=false",
	}, c.Options, args)...)
	cmd.Dir = c.Dir
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "LC_ALL=C",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null", "GIT_TERMINAL_PROMPT=0",
	}, c.Env...)
	return cmd
}

// Run runs a command that must succeed, and returns all that it prints.
func (c *Client) Run(args ...string) string {
	c.t.Helper()
	out, err := c.Command(args...).CombinedOutput()
	require.NoError(c.t, err, "git %v: %s", args, out)
	return strings.TrimSpace(string(out))
}

// Refused runs a command that must fail and print want.
func (c *Client) Refused(want string, args ...string) {
	c.t.Helper()
	out, err := c.Command(args...).CombinedOutput()
	require.Error(c.t, err, "git %v: %s", args, out)
	require.Contains(c.t, string(out), want)
}

// Pipe runs a command that must succeed on an input, and returns its output.
func (c *Client) Pipe(input string, args ...string) string {
	c.t.Helper()
	cmd := c.Command(args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	require.NoError(c.t, err, "git %v", args)
	return string(out)
}

// Init makes the folder a repository whose origin is url.
func (c *Client) Init(url string) *Client {
	c.t.Helper()
	c.Run("init", "--template=")
	c.Run("remote", "add", "origin", url)
	return c
}

// Commit adds a file of size random bytes and returns the commit's id.
func (c *Client) Commit(size int) string {
	c.t.Helper()
	content := make([]byte, size)
	_, _ = rand.Read(content)
	require.NoError(c.t, os.WriteFile(filepath.Join(c.Dir, rand.Text()), content, 0o600))
	c.Run("add", ".")
	c.Run("commit", "--message=Add a file")
	return c.Run("rev-parse", "HEAD")
}
