package invite

import (
	"cmp"
	"math"
)

// Spent is how much of an invite is gone.
type Spent struct {
	Uses      int
	RevokedAt int64
}

// Spending returns that of each invite, by id.
func Spending(store Store) (map[string]Spent, error) {
	all, err := store.All()
	if err != nil {
		return nil, err
	}

	spending := map[string]Spent{}
	for _, invite := range all {
		spending[invite.ID] = Spent{Uses: invite.Uses, RevokedAt: invite.RevokedAt}
	}
	return spending, nil
}

// KeepClosed is for invites that have gone back in time: what was used or revoked later
// stays so, and a later join policy stays in force. Requests may have been answered or used
// since, so their guests ask again.
func (r Rules) KeepClosed(later map[string]Spent, policy Policy) error {
	if err := r.Store.PruneRequests(math.MaxInt64); err != nil {
		return err
	}

	all, err := r.Store.All()
	if err != nil {
		return err
	}

	for _, invite := range all {
		spent := later[invite.ID]
		invite.Uses = max(invite.Uses, spent.Uses)
		invite.RevokedAt = cmp.Or(invite.RevokedAt, spent.RevokedAt)
		if err := r.Store.Put(invite); err != nil {
			return err
		}
	}

	if !policy.Active() {
		return nil
	}
	_, err = r.SetPolicy(policy)
	return err
}
