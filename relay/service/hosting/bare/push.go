package bare

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/protocol"
)

// ErrTooLarge means that a push would take a repository past its size limit.
var ErrTooLarge = protocol.Refuse(http.StatusRequestEntityTooLarge, "repository exceeds relay resource limits")

// Push is a request to move refs, all or none.
type Push struct {
	// Updates name distinct refs, and their ids are 40 hex digits.
	Updates []git.Update
	// Pack holds the new objects. It is not read if all updates delete.
	Pack io.Reader
	// MaxSize is how many bytes the repository may take with them.
	MaxSize int64
	// Allow is asked twice: before Pack is read, and just before refs move,
	// when forced updates are known and access may have been lost.
	Allow func(context.Context, []git.Update) error
	// By is the pusher's key.
	By string
	// Moved is told the new state once it is on disk, in the order of the pushes. If it
	// fails, or a crash comes first, the push stands and [Repository.Resume] is due.
	Moved Announce
}

// Push carries out p. A push that is refused or cut off leaves no trace. The
// error is Allow's, [git.DeniedError], [git.ErrSuperseded], [ErrTooLarge], an
// [*UnfitError] or a fault of this computer.
func (r *Repository) Push(ctx context.Context, p Push) error {
	if _, err := r.admit(ctx, p); err != nil {
		return err
	}

	q, err := r.newQuarantine()
	if err != nil {
		return err
	}
	defer q.discard()

	if slices.ContainsFunc(p.Updates, func(u git.Update) bool { return !u.Deletes() }) {
		if err := q.receive(ctx, p.Pack); err != nil {
			return err
		}
	}

	// A git that is killed while it holds locks would leave them behind.
	return r.locked(func() error { return r.move(context.WithoutCancel(ctx), q, p) })
}

// move is the part of a push that changes the repository.
func (r *Repository) move(ctx context.Context, q *quarantine, p Push) error {
	p.Updates = q.markForced(ctx, p.Updates)
	refs, err := r.admit(ctx, p)
	if err != nil {
		return err
	}

	if err := r.makeRoom(ctx, q.size, p.MaxSize); err != nil {
		return err
	}

	if err := q.rehearse(ctx, p.Updates); err != nil {
		return err
	}

	if err := r.commit(ctx, q, p); err != nil {
		return err
	}

	state, err := r.packAndSync(ctx, refs)
	if err != nil {
		return err
	}

	_ = r.announce(ctx, p.Moved, p.By, state)
	return nil
}

// admit returns the refs as p would leave them, if p is allowed.
func (r *Repository) admit(ctx context.Context, p Push) (git.Refs, error) {
	if err := p.Allow(ctx, p.Updates); err != nil {
		return nil, err
	}

	refs, err := r.Refs(ctx)
	if err != nil {
		return nil, err
	}
	return refs.Apply(p.Updates)
}

// makeRoom fails unless size more bytes fit. It gives up history that no ref
// reaches, which git would keep for two weeks, before it gives up the push.
func (r *Repository) makeRoom(ctx context.Context, size, limit int64) error {
	fits := func() error {
		used, err := sizeOf(r.dir)
		if err != nil {
			return err
		}
		if size > 0 && used+size > limit {
			return ErrTooLarge
		}
		return nil
	}

	if err := fits(); !errors.Is(err, ErrTooLarge) {
		return err
	}

	if _, err := r.git.output(ctx, "", "gc", "--prune=now", "--quiet"); err != nil {
		return err
	}
	return fits()
}

// commit stores the objects and then the refs, each synced to disk.
func (r *Repository) commit(ctx context.Context, q *quarantine, p Push) error {
	if err := r.markUnfinished(p.By); err != nil {
		return err
	}

	if err := q.release(filepath.Join(r.dir, "objects", "pack")); err != nil {
		return err
	}

	_, err := r.git.output(ctx, transaction(p.Updates, "commit"), "update-ref", "--no-deref", "--stdin")
	return err
}

// packAndSync packs refs that have moved, sees to HEAD and syncs the folder.
func (r *Repository) packAndSync(ctx context.Context, refs git.Refs) (git.State, error) {
	if _, err := r.git.output(ctx, "", "pack-refs", "--all"); err != nil {
		return git.State{}, err
	}
	head, err := r.repointHead(ctx, refs)
	return git.State{Refs: refs, Head: head}, errors.Join(err, disk.SyncFolder(r.dir))
}

// repointHead points HEAD at a branch that exists, if there is one, and returns it.
func (r *Repository) repointHead(ctx context.Context, refs git.Refs) (string, error) {
	content, err := os.ReadFile(filepath.Join(r.dir, "HEAD"))
	if err != nil {
		return "", err
	}

	current := strings.TrimSuffix(strings.TrimPrefix(string(content), "ref: "), "\n")
	head := refs.Head(current)
	if head != current {
		_, err = r.git.output(ctx, "", "symbolic-ref", "--", "HEAD", head)
	}
	return head, err
}

// transaction is the input of "git update-ref --stdin", ended by "commit" or "abort".
func transaction(updates []git.Update, end string) string {
	var b strings.Builder
	b.WriteString("start\n")
	for _, u := range updates {
		fmt.Fprintf(&b, "update %s %s %s\n", u.Ref, u.New, u.Old)
	}
	return b.String() + "prepare\n" + end + "\n"
}
