package imported

import (
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/feature/member"
)

// PutAccount records an account, and shuts out the key that stands in for it.
func (r Rules) PutAccount(account Account) error {
	s, err := r.Roster.Store.Get(account.Key)
	if err != nil {
		return err
	}

	if !s.Retired {
		s.Retired = true
		if err := r.Roster.Store.Put(s); err != nil {
			return err
		}
	}
	return r.Store.PutAccount(account)
}

// Claimable reports whether an account still waits for its person.
func (r Rules) Claimable(key string) (bool, error) {
	account, err := r.Store.Account(key)
	if account == nil {
		return false, err
	}

	erased, err := r.Erased(key)
	if err != nil {
		return false, err
	}

	s, err := r.Roster.Store.Get(key)
	return account.Role != member.None && !erased && s.Successor == "" && !s.Ban.Active(r.Roster.Now), err
}

// HasClaimed reports whether a key, or one that it replaced, has claimed an account.
func (r Rules) HasClaimed(key string) (bool, error) {
	accounts, err := r.Store.Accounts()
	if err != nil {
		return false, err
	}

	for _, account := range accounts {
		latest, err := member.Latest(r.Roster.Store, account.Key)
		if err != nil {
			return false, err
		}
		if latest.Key == key {
			return true, nil
		}
	}
	return false, nil
}

// Claim makes the actor the successor of an account's key. Unlike a lost key's, its DMs go along:
// nobody has ever read them under that key.
func (r Rules) Claim(key string) error {
	heir := r.Roster.Actor
	if err := r.Channels.MoveDMs(key, heir); err != nil {
		return err
	}

	// So apps stop offering the key beside its successor, and learn whose its messages are.
	if err := r.Agents.ArchiveReplaced(key, heir); err != nil {
		return err
	}

	r.Roster.Audit("history_claimed", key, audit.Fields{Target: heir})
	return r.Roster.Depart(member.Departure{From: key, To: heir})
}
