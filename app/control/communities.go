package control

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
)

var communityRoutes = []Route{
	uses(api.ListCommunities, communitiesOf, listCommunities),
	uses(api.AddCommunity, communitiesOf, addCommunity),
	uses(api.DeleteCommunity, communitiesOf, deleteCommunity),
	uses(api.SetID, communitiesOf, setID),
	writes(api.Rename, rename),
	answers(api.GetIcon, getIcon),
	writes(api.SetIcon, setIcon),
}

// communities is what reaches beyond the call's own community.
type communities struct {
	totals func(community.ID) (member.Totals, error)
	create func(context.Context, func(*ingest.Tx) error) error
	delete func(context.Context, *community.Community) error
}

func communitiesOf(c *call, relay *daemon.Instance) communities {
	totals := func(id community.ID) (member.Totals, error) {
		return store.Get(c.ctx, relay.DB, id, func(tx store.Tx) (member.Totals, error) { return tx.Members.Totals() })
	}

	return communities{totals, relay.Pipeline.CreateCommunity, relay.DeleteCommunity}
}

func (all communities) describe(c *call, of *community.Community) (api.Community, error) {
	totals, err := all.totals(of.ID)
	address := c.directory.Preferred(of.ID)

	return api.Community{
		ID: of.PublicID(), Name: of.Name, Host: address.Host, URL: address.WS(),
		Default: of.ID == community.First, Members: totals.Members,
	}, err
}

func listCommunities(c *call, all communities, _ api.None) ([]api.Community, error) {
	return collect(c.directory.All(), func(of *community.Community) (api.Community, error) {
		return all.describe(c, of)
	})
}

func addCommunity(c *call, all communities, in api.NewCommunity) (api.Community, error) {
	address, err := c.directory.FreeAddress(in.Host, 0)
	if err != nil {
		return api.Community{}, err
	}

	var id community.ID
	err = all.create(c.ctx, func(tx *ingest.Tx) error {
		id = tx.Community.ID

		err := tx.EditCommunity(func(added *community.Community) error {
			added.AddHost(address)
			return nil
		})
		if err != nil {
			return err
		}

		return setUpCommunity(c, tx, cmp.Or(in.Name, address.Host), in.Owner)
	})
	if err != nil {
		return api.Community{}, err
	}

	return all.describe(c, c.directory.Get(id))
}

func deleteCommunity(c *call, all communities, in api.ByCommunity) (api.None, error) {
	chosen, err := c.directory.Pick(in.ID)
	if err != nil {
		return nil, err
	}

	// An address wins over a name, which is too weak a reason to delete one community and not another.
	for _, other := range c.directory.All() {
		if other.ID != chosen.ID && strings.EqualFold(strings.TrimSpace(in.ID), other.Name) {
			const text = "%q is one community's address and another's name; give the id of one"
			return nil, refuse(http.StatusConflict, text, in.ID)
		}
	}

	return nil, all.delete(c.ctx, chosen)
}

func setID(c *call, all communities, in api.NewID) (api.Community, error) {
	err := c.write(func(tx *ingest.Tx) error {
		id, err := tx.InviteRules().Seal.CommunityID(in.ID)
		if err != nil {
			return err
		}

		tx.Audit("community_id_set", id, audit.Fields{From: tx.Community.PublicID(), To: id})
		return tx.EditCommunity(func(edited *community.Community) error {
			edited.GivenID = id
			return nil
		})
	})
	if err != nil {
		return api.Community{}, err
	}

	return all.describe(c, c.directory.Get(c.community.ID))
}

func rename(c *call, tx *ingest.Tx, in api.NewName) (api.None, error) {
	return nil, setUpCommunity(c, tx, in.Name, "")
}

func getIcon(c *call, _ api.None) (api.Icon, error) { return api.Icon{Icon: c.community.Icon}, nil }

func setIcon(_ *call, tx *ingest.Tx, in api.Icon) (api.None, error) {
	icon := strings.TrimSpace(in.Icon)
	return nil, tx.EditCommunity(func(edited *community.Community) error { return edited.SetIcon(icon) })
}
