package git

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// Repository is a name that an announcement has claimed. Its rules are in the
// announcement, and its content is on disk.
type Repository struct {
	ID    string // a UUID
	Name  string
	Owner string
	// Channel is where its events are kept: the channel that it is bound to, or
	// was last bound to, so that unbinding it reveals nothing.
	Channel   string
	CreatedAt int64
	PushedAt  int64 // 0 for never
	Deleted   bool
}

// Store keeps a community's repositories. Only Deleted returns deleted ones.
type Store interface {
	Put(repo *Repository) error
	// ByName returns a repository, or nil.
	ByName(name string) (*Repository, error)
	// All returns the repositories in the order of their names.
	All() ([]Repository, error)
	CountOwned(owner string) (int, error)

	// Deleted returns the IDs of the deleted repositories that are not forgotten yet.
	Deleted() ([]string, error)
	// Forget drops a deleted repository, once its folder is gone.
	Forget(id string) error

	// MoveEvent puts a stored event in another channel.
	MoveEvent(entry *history.Entry, channel string) error
}

// Path returns the path of the repository's clone URL.
func (r *Repository) Path() string { return "/git/" + r.Owner + "/" + r.Name + ".git" }

// Announcement returns the repository's announcement, or nil if a moderator has removed it.
func (r *Repository) Announcement(events history.Store) (*history.Entry, error) {
	return history.Current(events, protocol.KindRepository, r.Owner, r.Name)
}

// parseAddress splits the value of an a tag that names a repository.
func parseAddress(address string) (owner, name string, ok bool) {
	rest, ok := strings.CutPrefix(address, strconv.Itoa(protocol.KindRepository)+":")
	owner, name, _ = strings.Cut(rest, ":")
	return owner, name, ok && protocol.IsID(owner) && name != ""
}

var namePattern = regexp.MustCompile(`^[A-Za-z0-9_-][A-Za-z0-9._-]{0,63}$`)

// ValidName reports whether a repository may have that name.
func ValidName(name string) bool {
	return namePattern.MatchString(name) && !strings.Contains(name, "..")
}

// Named is Store.ByName for any text, even one that a database would reject.
func Named(store Store, name string) (*Repository, error) {
	if !ValidName(name) {
		return nil, nil
	}
	return store.ByName(name)
}

// owned returns the repository of that name if it is owner's, or nil.
func owned(store Store, owner, name string) (*Repository, error) {
	repo, err := Named(store, name)
	if repo == nil || repo.Owner != owner {
		return nil, err
	}
	return repo, nil
}
