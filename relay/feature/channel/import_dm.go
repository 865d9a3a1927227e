package channel

import (
	"slices"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// ImportDM returns the id of a party's DM. If they have none it makes one, and tells nobody.
func (r Rules) ImportDM(party []string, createdAt int64) (string, error) {
	c, err := r.Store.ByParty(Party(party))
	if err != nil {
		return "", err
	}
	if c != nil {
		return c.ID, nil
	}

	c = &Channel{
		ID: uuid.NewString(), Type: DM, Name: dmName(len(party)), Private: true,
		CreatedBy: r.HostKey, CreatedAt: createdAt,
	}
	if err := r.Store.Put(c); err != nil {
		return "", err
	}

	for _, key := range party {
		if err := r.Store.PutMember(c.ID, Member{Key: key, Role: Plain}); err != nil {
			return "", err
		}
	}
	return c.ID, r.renewParty(c)
}

// MoveDMs puts a key in another's place in all its DMs.
func (r Rules) MoveDMs(from, to string) error {
	joined, err := r.Store.Joined(from)
	if err != nil {
		return err
	}

	for _, c := range slices.DeleteFunc(joined, func(c *Channel) bool { return !isDM(c) }) {
		if err := r.moveMember(c, from, to); err != nil {
			return err
		}
		listing := protocol.Tagged("d", c.ID, protocol.KindDMCreated) // as listDM signed it
		if err := history.DeleteAll(r.Events, listing); err != nil {
			return err
		}
		if err := r.renewParty(c); err != nil {
			return err
		}
	}
	return nil
}

// renewParty makes a DM the one that its present members open, unless they have another.
func (r Rules) renewParty(c *Channel) error {
	members, err := r.Store.Members(c.ID)
	if err != nil {
		return err
	}

	c.Party = ""
	if err := r.claimParty(c, members); err != nil {
		return err
	}
	return r.Save(c)
}
