package ingest

import (
	"maps"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
)

func importedKeys(tx store.Tx) (map[string]bool, error) {
	accounts, err := tx.Imports.Accounts()

	keys := map[string]bool{}
	for _, account := range accounts {
		keys[account.Key] = true
	}
	return keys, err
}

// withoutUndoneClaims is for imported accounts that, in the restored data, wait for their person again.
// Each stays unclaimed, so that a new link works, with the channels and the limits that its person had last.
func (a Access) withoutUndoneClaims(restored store.Tx) (Access, error) {
	a.Standings, a.Channels = maps.Clone(a.Standings), maps.Clone(a.Channels)

	heirs := map[string]string{}
	for key := range a.Imported {
		now, err := restored.Members.Get(key)
		if err != nil {
			return Access{}, err
		}

		later := a.Standings[key]
		if later.Successor == "" || now.Successor != "" {
			continue
		}

		heirs[key] = member.LastSuccessor(a.Standings, key)
		later.Successor = ""
		later.LimitTo(a.Standings[heirs[key]])
		a.Standings[key] = later
	}

	for id, permissions := range a.Channels {
		permissions.Roles = maps.Clone(permissions.Roles)
		for key, heir := range heirs {
			if role, held := permissions.Roles[heir]; held {
				permissions.Roles[key] = role
			}
		}
		a.Channels[id] = permissions
	}
	return a, nil
}
