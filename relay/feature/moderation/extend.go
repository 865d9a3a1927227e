package moderation

import "github.com/skep-relay/skep/relay/feature/member"

// Extend is Impose for the answer to a report, which is about one offence: a longer
// sanction that the key is under already stays as it is.
func (r Rules) Extend(sanction Sanction, key string, terms member.Restriction) error {
	standing, err := r.subject(key)
	if err != nil {
		return err
	}

	if sanction.Of(&standing).Until > terms.Until {
		return nil
	}
	return r.Impose(sanction, key, terms)
}
