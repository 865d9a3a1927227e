package invite

import "github.com/skep-relay/skep/relay/feature/member"

// Depart forgets a key's requests, and that it accepted the join policy. Its successor keeps that
// evidence, with its dates. Review ends the key's invites: whoever took the key may have minted them.
func (r Rules) Depart(gone member.Standing) error {
	if err := r.Store.ForgetRequestsBy(gone.Key); err != nil {
		return err
	}

	if gone.Successor != "" {
		if err := r.copyAcceptances(gone.Key, gone.Successor); err != nil {
			return err
		}
	}
	return r.Store.ForgetAcceptances(gone.Key)
}

func (r Rules) copyAcceptances(from, to string) error {
	all, err := r.Store.Acceptances()
	if err != nil {
		return err
	}

	for _, a := range all {
		if a.Key != from {
			continue
		}
		a.Key = to
		if err := r.Store.Accept(a); err != nil {
			return err
		}
	}
	return nil
}
