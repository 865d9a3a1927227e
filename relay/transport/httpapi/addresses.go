package httpapi

import (
	"slices"

	"github.com/skep-relay/skep/relay/base/community"
)

// addresses tells a member's browser where to move its key, if anywhere, and whether the origin
// that it says it came from is the community's. It lists none: some are the operator's own business.
func (c *call) addresses() error {
	if _, _, err := c.member(payloadOptional); err != nil {
		return err
	}

	from := c.r.URL.Query().Get("from")
	isFrom := func(address community.Address) bool { return address.HTTP() == from }
	known := slices.ContainsFunc(c.Env.Directory.Addresses(c.Site.ID), isFrom)

	return c.ok(map[string]any{"move_to": c.betterAddress(), "from_known": known})
}

// betterAddress returns the preferred address if a browser should move there from this one, or else "".
func (c *call) betterAddress() string {
	here, preferred := c.Site.Address, c.Env.Directory.Preferred(c.Site.ID)
	lasting := here.IsLoopback() // the operator's own chat is there because it never changes
	worse := preferred.IsLoopback() || here.Secure && !preferred.Secure
	if here == preferred || lasting || worse {
		return ""
	}

	return preferred.HTTP()
}
