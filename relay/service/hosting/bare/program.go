package bare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/disk"
)

// MinVersion is the oldest git that can serve: the first to sync refs to disk.
const MinVersion = "2.36"

// ErrNoGit means that this computer has no git that can serve.
var ErrNoGit = errors.New("hosting repositories needs git " + MinVersion + " or newer on the relay's computer")

// Program is the system's git.
type Program struct {
	Path    string
	Version string // such as "2.47.1"
}

var versionPattern = regexp.MustCompile(`^git version (\d+\.\d+\.\d+)`)

// findProgram looks for git on PATH. Its errors wrap [ErrNoGit].
func findProgram(ctx context.Context) (Program, error) {
	path, err := exec.LookPath("git")
	if err != nil {
		return Program{}, fmt.Errorf("%w: none is installed", ErrNoGit)
	}

	broken := fmt.Errorf("%w: the one installed does not run", ErrNoGit)
	out, err := runner{program: path}.output(ctx, "", "version")
	if err != nil {
		return Program{}, broken
	}

	found := versionPattern.FindStringSubmatch(out)
	if found == nil {
		return Program{}, broken
	}

	// Git numbers its releases as Go does.
	if version.Compare("go"+found[1], "go"+MinVersion) < 0 {
		return Program{}, fmt.Errorf("%w: the one installed is %s", ErrNoGit, found[1])
	}
	return Program{Path: path, Version: found[1]}, nil
}

// environment is all that git inherits besides PATH, so that the operator's
// own settings and hooks have no say. Git knows /dev/null on Windows too.
var environment = []string{
	"GIT_DIR=.",
	"GIT_CONFIG_NOSYSTEM=1",
	"GIT_CONFIG_GLOBAL=/dev/null",
	"GIT_ATTR_NOSYSTEM=1",
	"GIT_NO_REPLACE_OBJECTS=1", // A pushed refs/replace/ could pass a forced update off as a fast-forward.
	"GIT_ALLOC_LIMIT=1g",       // A delta of a few bytes can ask for any amount of memory.
	"LC_ALL=C",
}

var configuration = []string{
	"-c", "core.hooksPath=/dev/null",
	"-c", "core.fsync=all",
	"-c", "core.fsyncMethod=fsync",
	"-c", "core.longpaths=true",
	"-c", "gc.autoDetach=false",
	"-c", "safe.directory=*",
}

// runner runs git in one repository, with no shell. A client's words reach git
// on stdin or as object ids, so none can become an option.
type runner struct {
	program string
	dir     string
	env     []string
}

// with returns a runner that also sets the variables env.
func (r runner) with(env ...string) runner {
	r.env = append(env, r.env...)
	return r
}

// stream runs git from stdin to stdout. If git itself fails, the error is an [*exitError].
func (r runner) stream(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	var stderr excerpt
	cmd := exec.CommandContext(ctx, r.program, slices.Concat(configuration, args)...)
	cmd.Dir = r.dir
	cmd.Env = slices.Concat([]string{"PATH=" + os.Getenv("PATH")}, environment, r.env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &stderr
	cmd.WaitDelay = 30 * time.Second // A killed git's children may keep its pipes open.
	hideWindow(cmd)

	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return &exitError{command: args[0], stderr: strings.TrimSpace(string(stderr))}
}

// output runs git on a short input and returns what it prints.
func (r runner) output(ctx context.Context, stdin string, args ...string) (string, error) {
	var stdout bytes.Buffer
	err := r.stream(ctx, strings.NewReader(stdin), &stdout, args...)
	return stdout.String(), err
}

// exitError is a git command's own report of its failure.
type exitError struct{ command, stderr string }

func (e *exitError) Error() string { return "git " + e.command + ": " + e.stderr }

var noSpacePattern = regexp.MustCompile(`(?m)(: No space left on device|: Dis[kc] quota exceeded|\. Out of diskspace)$`)

// Is recognises a full disk by git's words for it, which LC_ALL keeps in English.
func (e *exitError) Is(target error) bool {
	return target == disk.ErrNoSpace && noSpacePattern.MatchString(e.stderr)
}

// UnfitError says what git found wrong with a request, in words fit for its sender.
type UnfitError struct{ Detail string }

func (e *UnfitError) Error() string { return e.Detail }

// unfit turns git's complaint into an [*UnfitError] that does not tell where the
// data folder is. Other errors, and nil, pass through.
func (r runner) unfit(err error) error {
	exit, ok := errors.AsType[*exitError](err)
	if !ok || disk.IsFull(err) {
		return err
	}
	return &UnfitError{Detail: strings.ReplaceAll(exit.stderr, filepath.ToSlash(filepath.Dir(r.dir)), "")}
}

// excerpt keeps the start of what is written to it.
type excerpt []byte

func (e *excerpt) Write(p []byte) (int, error) {
	const size = 1024
	*e = append(*e, p[:min(len(p), size-len(*e))]...)
	return len(p), nil
}
