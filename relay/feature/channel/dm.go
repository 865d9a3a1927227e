package channel

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/protocol"
)

const maxParty = 9

// Party returns what identifies a set of DM participants, in any order.
func Party(keys []string) string {
	sum := sha256.Sum256([]byte(strings.Join(slices.Sorted(slices.Values(keys)), "")))
	return hex.EncodeToString(sum[:])
}

// withNamed returns keys and those in the event's p tags, without repeats.
func (r Rules) withNamed(keys ...string) ([]string, error) {
	for _, key := range r.Event.Values("p") {
		if !protocol.IsID(key) {
			return nil, protocol.Invalid("bad pubkey hex: %.64s", key)
		}
		if !slices.Contains(keys, key) && len(keys) <= maxParty {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// OpenDM carries out kind 41010.
func (r Rules) OpenDM() error {
	party, err := r.withNamed(r.Actor)
	switch {
	case err != nil:
		return err
	case len(party) < 2:
		return protocol.Invalid("pubkeys must contain at least 1 other participant")
	case len(party) > maxParty:
		return protocol.Invalid("pubkeys may contain at most 8 other participants (9 total)")
	}

	if err := r.checkNewParty(party); err != nil {
		return err
	}
	c, created, err := r.EnsureDM(party)
	if err != nil {
		return err
	}

	r.Event.Channel = c.ID // so that only its participants learn of it
	r.Reply = "response:" + protocol.JSON(Fields{"channel_id": c.ID, "created": created})
	if created {
		return nil
	}
	return r.setHidden(c, r.Actor, false)
}

// WidenDM carries out kind 41011. The larger party gets a DM of its own, so that
// a newcomer cannot read what was said before.
func (r Rules) WidenDM() error {
	old, err := r.ownDM()
	if err != nil {
		return err
	}

	members, err := r.Store.Members(old.ID)
	if err != nil {
		return err
	}

	others := slices.DeleteFunc(Keys(members), func(key string) bool { return key == r.Actor })
	party, err := r.withNamed(append([]string{r.Actor}, others...)...)
	switch {
	case err != nil:
		return err
	case r.Event.Tag("p") == "" || len(party) < 2:
		return protocol.Invalid("must specify at least 1 new participant in p tags")
	case len(party) > maxParty:
		return protocol.Invalid("DM supports at most 9 participants")
	}

	if err := r.checkNewParty(party); err != nil {
		return err
	}
	c, _, err := r.EnsureDM(party)
	if err != nil {
		return err
	}

	r.Event.Channel = c.ID
	r.Reply = "response:" + protocol.JSON(Fields{"channel_id": c.ID})
	return nil
}

// HideDM carries out kind 41012.
func (r Rules) HideDM() error {
	c, err := r.ownDM()
	if err != nil {
		return err
	}
	r.Reply = "{}"
	return r.setHidden(c, r.Actor, true)
}

func (r Rules) ownDM() (*Channel, error) {
	role, err := r.Store.Role(r.Event.Channel, r.Actor)
	if err != nil {
		return nil, err
	}
	if role == None {
		return nil, protocol.Refuse(http.StatusBadRequest, "forbidden: not a member of this DM")
	}

	c, err := r.Store.Get(r.Event.Channel)
	if err != nil {
		return nil, err
	}
	if c.Type != DM {
		return nil, protocol.Invalid("channel is not a DM")
	}
	return c, nil
}

// EnsureDM returns the DM of a party, whose first key is the one that opens it,
// and reports whether it is new. A participant who had left it is added again.
func (r Rules) EnsureDM(party []string) (c *Channel, created bool, err error) {
	if c, err = r.Store.ByParty(Party(party)); err != nil {
		return nil, false, err
	}
	if created = c == nil; created {
		c = &Channel{
			ID: uuid.NewString(), Type: DM, Name: dmName(len(party)), Private: true,
			Party: Party(party), CreatedBy: party[0], CreatedAt: r.Now.Unix(),
		}
		if err := r.Store.Put(c); err != nil {
			return nil, false, err
		}
		r.systemMessage(c.ID, Fields{"type": "dm_created", "actor": party[0], "participants": party})
		r.listDM(c, party)
	}
	return c, created, r.addParticipants(c, party)
}

func dmName(participants int) string {
	if participants > 2 {
		return fmt.Sprintf("Group DM (%d)", participants)
	}
	return "DM"
}

// listDM signs the event by which Buzz's CLI lists a key's DMs. It is global, since
// in the channel its p tags would wake the agents that listen there for mentions.
func (r Rules) listDM(c *Channel, party []string) {
	tags := protocol.Tags{{"d", c.ID}}
	for _, key := range party {
		tags = append(tags, protocol.Tag{"p", key})
	}
	r.Emit(act.Draft{Audience: protocol.Addressees, Draft: protocol.Draft{Kind: protocol.KindDMCreated, Tags: tags}})
}

func (r Rules) addParticipants(c *Channel, party []string) error {
	members, err := r.Store.Members(c.ID)
	if err != nil {
		return err
	}
	if len(members) == len(party) {
		return nil
	}

	for _, key := range party {
		if slices.ContainsFunc(members, func(m Member) bool { return m.Key == key }) {
			continue
		}
		if err := r.Store.PutMember(c.ID, Member{Key: key, Role: Plain}); err != nil {
			return err
		}
		r.notify(protocol.KindJoinedNotice, c, key)
	}
	return r.Describe(c)
}

// Unhide brings a DM back for a participant, if they had put it away.
func (r Rules) Unhide(c *Channel, key string) error {
	hidden, err := r.Store.Hidden(key)
	if !slices.Contains(hidden, c.ID) {
		return err
	}
	return r.setHidden(c, key, false)
}

// setHidden puts a DM away for a participant, or back, and signs their new list.
func (r Rules) setHidden(c *Channel, key string, hidden bool) error {
	if err := r.Store.PutMember(c.ID, Member{Key: key, Role: Plain, Hidden: hidden}); err != nil {
		return err
	}
	ids, err := r.Store.Hidden(key)
	tags := protocol.Tags{{"d", key}, {"p", key}}
	for _, id := range ids {
		tags = append(tags, protocol.Tag{"h", id})
	}
	r.Emit(act.Draft{Audience: protocol.Addressees, Draft: protocol.Draft{Kind: protocol.KindHiddenDMs, Tags: tags}})
	return err
}
