package invite

import "github.com/skep-relay/skep/relay/feature/member"

// Depart forgets that a key accepted the join policy. Its successor keeps that evidence,
// with its dates. Review ends the key's invites: whoever took the key may have minted them.
func (d Rules) Depart(gone member.Standing) error {
	if gone.Successor != "" {
		if err := d.copyAcceptances(gone.Key, gone.Successor); err != nil {
			return err
		}
	}
	return d.Store.ForgetAcceptances(gone.Key)
}

func (d Rules) copyAcceptances(from, to string) error {
	all, err := d.Store.Acceptances()
	if err != nil {
		return err
	}

	for _, a := range all {
		if a.Key != from {
			continue
		}
		a.Key = to
		if err := d.Store.Accept(a); err != nil {
			return err
		}
	}
	return nil
}
