package control

import (
	"net/http"
	"slices"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
)

var hostRoutes = []Route{
	uses(api.ListHosts, automaticOf, listHosts),
	uses(api.AddHost, automaticOf, addHost),
	uses(api.RemoveHost, automaticOf, removeHost),
}

// isAutomatic reports whether an address follows from the settings.
type isAutomatic func(community.Address) bool

func automaticOf(_ *call, relay *daemon.Instance) isAutomatic { return relay.AutomaticAddress }

func listHosts(c *call, automatic isAutomatic, _ api.None) ([]api.Host, error) {
	return listOf(slices.Compact(c.directory.Addresses(c.community.ID)), func(a community.Address) api.Host {
		return api.Host{Host: a.Host, URL: a.HTTP(), Preferred: a == c.address(), Automatic: automatic(a)}
	}), nil
}

func addHost(c *call, automatic isAutomatic, in api.NewHost) ([]api.Host, error) {
	address, err := c.directory.FreeAddress(in.URL, c.community.ID)
	if err != nil {
		return nil, err
	}
	if in.Preferred && address.IsLoopback() && len(c.directory.LAN()) > 0 {
		const text = "links cannot name %s while the relay is shared: no other computer could open them"
		return nil, refuse(http.StatusConflict, text, address.Host)
	}

	err = c.write(func(tx *ingest.Tx) error {
		return tx.EditCommunity(func(edited *community.Community) error {
			if !automatic(address) {
				edited.AddHost(address)
			}
			if in.Preferred {
				edited.Preferred = address.Host
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}

	return listHosts(c, automatic, nil)
}

func removeHost(c *call, automatic isAutomatic, in api.ByHost) (api.None, error) {
	address, err := community.ParseAddress(in.Host)
	if err != nil {
		return nil, invalid(err)
	}
	if automatic(address) {
		const text = "%s follows from sharing or from a setting, such as listen or public-url: change that"
		return nil, refuse(http.StatusConflict, text, address.Host)
	}

	return nil, c.write(func(tx *ingest.Tx) error {
		return tx.EditCommunity(func(edited *community.Community) error { return edited.RemoveHost(address.Host) })
	})
}
