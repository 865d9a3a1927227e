package control

import (
	"slices"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
)

var allowlistRoutes = []Route{
	reads(api.ListAllowed, listAllowed),
	writes(api.Allow, allow),
	writes(api.Disallow, disallow),
}

func listAllowed(_ *call, tx store.Tx, _ api.None) ([]api.Person, error) {
	all, err := tx.Members.Unusual()
	if err != nil {
		return nil, err
	}

	allowed := slices.DeleteFunc(all, func(s member.Standing) bool { return !s.Allowlisted })
	return collect(allowed, func(s member.Standing) (api.Person, error) { return person(tx, s.Key) })
}

func allow(c *call, tx *ingest.Tx, in api.NewAllowed) (api.Person, error) {
	key, err := findKey(c, tx.Tx, in.Key)
	if err != nil {
		return api.Person{}, err
	}
	if err := tx.Roster().SetAllowlisted(key, true); err != nil {
		return api.Person{}, err
	}

	return person(tx.Tx, key)
}

func disallow(_ *call, tx *ingest.Tx, in api.ByKey) (api.None, error) {
	return nil, tx.Roster().SetAllowlisted(in.Key, false)
}
