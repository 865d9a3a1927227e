package control

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/community"
)

var hostRoutes = []route{
	{"GET /hosts", listHosts},
	{"POST /hosts", withBody(addHost)},
	{"DELETE /hosts/{host}", removeHost},
}

// Host is an address that a community answers to.
type Host struct {
	Host string `json:"host"`
	URL  string `json:"url"`
	// Preferred marks the one that links use.
	Preferred bool `json:"preferred"`
	// Automatic marks one that follows from the settings, and cannot be removed here.
	Automatic bool `json:"automatic"`
}

// NewHost is an address to add, or a known one to prefer.
type NewHost struct {
	URL       string `json:"url"`
	Preferred bool   `json:"preferred"`
}

// Hosts lists the community's addresses, the widest reach first.
func (c *Client) Hosts(ctx context.Context) ([]Host, error) {
	return request[[]Host](ctx, c, http.MethodGet, "/hosts", nil)
}

func listHosts(c *call) (any, error) {
	return listOf(slices.Compact(c.Directory.Addresses(c.community.ID)), func(a community.Address) Host {
		return Host{Host: a.Host, URL: a.HTTP(), Preferred: a == c.address(), Automatic: c.AutomaticAddress(a)}
	}), nil
}

// freeAddress reads an address that no community but one may answer to.
func (c *call) freeAddress(text string, but community.ID) (community.Address, error) {
	address, err := community.ParseAddress(text)
	site, known := c.Directory.Lookup(address.Host)
	switch {
	case err != nil:
		return address, invalid(err)
	case known && site.ID != but:
		return address, refuse(http.StatusConflict, "another community answers to %s already", address.Host)
	case known && !strings.Contains(text, "://"):
		return site.Address, nil // A bare host must not turn https into http.
	}
	return address, nil
}

// AddHost adds an address, and returns them all.
func (c *Client) AddHost(ctx context.Context, in NewHost) ([]Host, error) {
	return request[[]Host](ctx, c, http.MethodPost, "/hosts", in)
}

func addHost(c *call, in NewHost) (any, error) {
	address, err := c.freeAddress(in.URL, c.community.ID)
	if err != nil {
		return nil, err
	}
	if in.Preferred && address.IsLoopback() && len(c.Directory.LAN()) > 0 {
		return nil, refuse(http.StatusConflict, "links cannot name %s while the relay is shared: no other computer could open them", address.Host)
	}
	if _, err := c.edit(func(edited *community.Community) error {
		if !c.AutomaticAddress(address) {
			edited.AddHost(address)
		}
		if in.Preferred {
			edited.Preferred = address.Host
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return listHosts(c)
}

// RemoveHost removes an address, given as a host or a URL.
func (c *Client) RemoveHost(ctx context.Context, host string) error {
	return c.Do(ctx, http.MethodDelete, "/hosts/"+url.PathEscape(host), nil, nil)
}

func removeHost(c *call) (any, error) {
	address, err := community.ParseAddress(c.r.PathValue("host"))
	if err != nil {
		return nil, invalid(err)
	}
	if c.AutomaticAddress(address) {
		return nil, refuse(http.StatusConflict, "%s follows from sharing or from a setting, such as listen or public-url: change that", address.Host)
	}
	return c.edit(func(edited *community.Community) error { return edited.RemoveHost(address.Host) })
}
