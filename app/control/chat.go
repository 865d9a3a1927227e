package control

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/ticket"
)

var chatRoutes = []route{
	{"POST /chat", newChatLink},
	{"POST /members/{key}/rejoin", withKey(newRejoinLink)},
}

// ChatLink makes a link that admits the browser which opens it to the chat, as an admin.
func (c *Client) ChatLink(ctx context.Context) (ticket.Link, error) {
	return request[ticket.Link](ctx, c, http.MethodPost, "/chat", nil)
}

func newChatLink(c *call) (any, error) {
	// A browser keeps its key per address, and loopback is the one that never changes.
	address, all := c.address(), c.Directory.Addresses(c.community.ID)
	if i := slices.IndexFunc(all, community.Address.IsLoopback); i >= 0 {
		address = all[i]
	}
	return c.write(func(tx *ingest.Tx) (any, error) { return tx.TicketRules().AdminLink(address.HTTP()) })
}

// RejoinLink makes a link that puts the browser which opens it in a member's place.
func (c *Client) RejoinLink(ctx context.Context, key string) (ticket.Link, error) {
	return request[ticket.Link](ctx, c, http.MethodPost, "/members/"+url.PathEscape(key)+"/rejoin", nil)
}

func newRejoinLink(c *call, key string) (any, error) {
	return c.write(func(tx *ingest.Tx) (any, error) { return tx.TicketRules().RejoinLink(key, c.address().HTTP()) })
}
