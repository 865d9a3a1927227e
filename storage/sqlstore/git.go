package sqlstore

import (
	"cmp"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/git"
)

type repositories struct{ handle }

const (
	repositoryColumns = `id, name, owner, channel, created_at, pushed_at, deleted`
	liveRepositories  = ` FROM repositories WHERE community = :community AND NOT deleted`
)

var putRepository = upsert("repositories", repositoryColumns, 1)

func repositoryRow(r *git.Repository) []any {
	return []any{&r.ID, &r.Name, &r.Owner, &r.Channel, &r.CreatedAt, &r.PushedAt, &r.Deleted}
}

func (s repositories) Put(r *git.Repository) error { return s.exec(putRepository, repositoryRow(r)...) }

func (s repositories) ByName(name string) (*git.Repository, error) {
	return first(s.handle, repositoryRow, `SELECT `+repositoryColumns+liveRepositories+` AND name = ?`, name)
}

func (s repositories) All() ([]git.Repository, error) {
	return all(s.handle, repositoryRow, `SELECT `+repositoryColumns+liveRepositories+` ORDER BY lower(name), id`)
}

func (s repositories) CountOwned(owner string) (int, error) {
	return one(s.handle, column[int], `SELECT count(*)`+liveRepositories+` AND owner = ?`, owner)
}

func (s repositories) Deleted() ([]string, error) {
	return all(s.handle, column[string], `SELECT id FROM repositories WHERE community = :community AND deleted`)
}

func (s repositories) Forget(id string) error {
	return s.exec(`DELETE FROM repositories WHERE community = :community AND id = ?`, id)
}

func (s repositories) MoveEvent(e *history.Entry, channel string) error {
	moved := *e
	moved.Channel = channel
	return cmp.Or(
		s.exec(`UPDATE events SET channel = ? WHERE community = :community AND seq = ?`, channel, e.Seq),
		events(s).untag(e),
		events(s).tag(&moved),
	)
}
