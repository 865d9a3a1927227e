package bare

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/feature/git"
)

// Repository is one bare repository. It is safe for concurrent use.
type Repository struct {
	dir string
	git runner

	mu sync.Mutex // see locked
}

// prepare creates whatever the repository lacks, such as the empty folders that
// an archive may drop. It does not call "git init",
// which records facts about the file system that a move would falsify.
func (r *Repository) prepare() error {
	for _, dir := range []string{"objects/pack", "refs"} {
		if err := os.MkdirAll(filepath.Join(r.dir, dir), 0o700); err != nil {
			return err
		}
	}
	return errors.Join(
		seed(filepath.Join(r.dir, "config"), "[core]\n\trepositoryformatversion = 0\n\tbare = true\n"),
		seed(filepath.Join(r.dir, "HEAD"), "ref: "+git.DefaultBranch+"\n"),
		disk.SyncFolder(filepath.Dir(r.dir)),
	)
}

// seed writes a file that is missing, or that a power cut left empty.
func seed(path, content string) error {
	if info, err := os.Stat(path); err == nil {
		if info.Size() > 0 {
			return nil
		}
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// Refs returns every ref.
func (r *Repository) Refs(ctx context.Context) (git.Refs, error) {
	out, err := r.git.output(ctx, "", "for-each-ref", "--format=%(objectname) %(refname)")
	if err != nil {
		return nil, err
	}

	refs := git.Refs{}
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		refs[name] = id
	}
	return refs, nil
}

// Advertise streams the opening of a fetch, in version 0 or 2 of git's protocol.
func (r *Repository) Advertise(ctx context.Context, v2 bool, reply io.Writer) error {
	return r.speaking(v2).stream(ctx, nil, reply, "upload-pack", "--stateless-rpc", "--advertise-refs", ".")
}

// Fetch streams the reply to one request of a fetch. A request that git cannot
// answer gives an [*UnfitError].
func (r *Repository) Fetch(ctx context.Context, v2 bool, request io.Reader, reply io.Writer) error {
	return r.git.unfit(r.speaking(v2).stream(ctx, request, reply, "upload-pack", "--stateless-rpc", "."))
}

func (r *Repository) speaking(v2 bool) runner {
	if v2 {
		return r.git.with("GIT_PROTOCOL=version=2")
	}
	return r.git
}

// Tidy merges the packs that pushes leave, if there are many. Pushes wait for it.
func (r *Repository) Tidy(ctx context.Context) error {
	return r.locked(func() error {
		_, err := r.git.output(ctx, "", "gc", "--auto", "--quiet")
		return err
	})
}
