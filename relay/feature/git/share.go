package git

import (
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// MaxPerMember is how many repositories a member and their agents may have in a community.
const MaxPerMember = 100

// checkRoom refuses a further repository of a key.
func (r Rules) checkRoom(key string) error {
	sharers, err := r.sharers(key)
	if err != nil {
		return err
	}

	total := 0
	for _, s := range sharers {
		n, err := r.Store.CountOwned(s.Key)
		if err != nil {
			return err
		}
		total += n
	}

	if total >= MaxPerMember {
		return protocol.Invalid("a member and their agents have at most %d repositories; delete one first",
			MaxPerMember)
	}
	return nil
}

// sharers returns the keys that have one share with a key.
func (r Rules) sharers(key string) ([]member.Standing, error) {
	itself := []member.Standing{{Key: key}}
	if key == r.HostKey { // each of its agents is a member of its own
		return itself, nil
	}

	pass, err := r.Membership.AdmitAbsent(key)
	if protocol.AsRefusal(err) != nil { // as the author of an imported one may be
		return itself, nil //nolint:nilerr // a key that cannot enter shares with nobody
	}
	if err != nil {
		return nil, err
	}
	return member.Departing(r.Membership.Store, pass.Member())
}
