package control

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
)

var communityRoutes = []route{
	{"GET /communities", func(c *call) (any, error) { return collect(c.Directory.All(), c.describeCommunity) }},
	{"POST /communities", withBody(addCommunity)},
	{"PUT /id", withBody(setID)},
	{"PUT /name", withBody(rename)},
	{"GET /icon", func(c *call) (any, error) { return Icon{c.community.Icon}, nil }},
	{"PUT /icon", withBody(setIcon)},
}

// Community is one of a Skep's separate communities.
type Community struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Host and URL are its preferred address.
	Host string `json:"host"`
	URL  string `json:"url"`
	// Default marks the first community.
	Default bool `json:"default"`
	Members int  `json:"members"`
}

// NewCommunity is a community to add. Only the host, or a URL, is required.
type NewCommunity struct {
	Host  string `json:"host"`
	Name  string `json:"name"`
	Owner string `json:"owner"`
}

// Icon is a community's picture: an http(s) or data:image URL, or "".
type Icon struct {
	Icon string `json:"icon"`
}

type newName struct {
	Name string `json:"name"`
}

// pickCommunity finds a community by its id or by any of its addresses.
func pickCommunity(in *daemon.Instance, choice string) (*community.Community, error) {
	for _, c := range in.Directory.All() {
		if choice == "" || strings.EqualFold(choice, c.PublicID()) {
			return c, nil
		}
	}
	if address, err := community.ParseAddress(choice); err == nil {
		if site, ok := in.Directory.Lookup(address.Host); ok {
			return site.Community, nil
		}
	}
	return nil, refuse(http.StatusNotFound, `no community answers to %q; "skep community list" shows them`, choice)
}

// Communities lists the communities, oldest first.
func (c *Client) Communities(ctx context.Context) ([]Community, error) {
	return request[[]Community](ctx, c, http.MethodGet, "/communities", nil)
}

func (c *call) describeCommunity(of *community.Community) (Community, error) {
	census, err := store.Get(c.ctx, c.DB, of.ID, func(tx store.Tx) (member.Census, error) { return tx.Members.Census() })
	address := c.Directory.Preferred(of.ID)
	return Community{
		ID: of.PublicID(), Name: of.Name, Host: address.Host, URL: address.WS(),
		Default: of.ID == community.First, Members: census.Members,
	}, err
}

// AddCommunity starts another community.
func (c *Client) AddCommunity(ctx context.Context, in NewCommunity) (Community, error) {
	return request[Community](ctx, c, http.MethodPost, "/communities", in)
}

func addCommunity(c *call, in NewCommunity) (any, error) {
	address, err := c.freeAddress(in.Host, 0)
	if err != nil {
		return nil, err
	}
	var id community.ID
	if err := c.Pipeline.CreateCommunity(c.ctx, func(tx *ingest.Tx) error {
		id = tx.Community.ID
		if err := tx.EditCommunity(func(added *community.Community) error {
			added.AddHost(address)
			return nil
		}); err != nil {
			return err
		}
		return c.furnish(tx, cmp.Or(in.Name, address.Host), in.Owner)
	}); err != nil {
		return nil, err
	}
	return c.describeCommunity(c.Directory.Get(id))
}

// edit changes the community's own record.
func (c *call) edit(change func(*community.Community) error) (any, error) {
	return c.write(func(tx *ingest.Tx) (any, error) { return nil, tx.EditCommunity(change) })
}

// Rename gives the community another name.
func (c *Client) Rename(ctx context.Context, name string) error {
	return c.Do(ctx, http.MethodPut, "/name", newName{name}, nil)
}

func rename(c *call, in newName) (any, error) {
	return c.write(func(tx *ingest.Tx) (any, error) { return nil, c.furnish(tx, in.Name, "") })
}

type newID struct {
	// ID is a UUID, or a v1 invite code or link that holds one.
	ID string `json:"id"`
}

// SetID gives the community the id that it had on Buzz, so that its v1 invites work here.
func (c *Client) SetID(ctx context.Context, idOrInvite string) (Community, error) {
	return request[Community](ctx, c, http.MethodPut, "/id", newID{idOrInvite})
}

func setID(c *call, in newID) (any, error) {
	_, err := c.write(func(tx *ingest.Tx) (any, error) {
		id, err := tx.InviteRules().Seal.CommunityID(in.ID)
		if err != nil {
			return nil, err
		}

		tx.Audit("community_id_set", id, audit.Fields{From: tx.Community.PublicID(), To: id})
		return nil, tx.EditCommunity(func(edited *community.Community) error {
			edited.GivenID = id
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return c.describeCommunity(c.Directory.Get(c.community.ID))
}

// Icon returns the community's icon.
func (c *Client) Icon(ctx context.Context) (Icon, error) {
	return request[Icon](ctx, c, http.MethodGet, "/icon", nil)
}

// SetIcon sets the community's icon, or with "" removes it.
func (c *Client) SetIcon(ctx context.Context, icon string) error {
	return c.Do(ctx, http.MethodPut, "/icon", Icon{icon}, nil)
}

func setIcon(c *call, in Icon) (any, error) {
	return c.edit(func(edited *community.Community) error { return edited.SetIcon(strings.TrimSpace(in.Icon)) })
}
