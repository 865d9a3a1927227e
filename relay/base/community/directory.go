package community

import (
	"net/http"
	"slices"
	"sync"

	"github.com/skep-relay/skep/relay/protocol"
)

// ErrUnknownHost refuses a request whose Host is no community's.
var ErrUnknownHost = protocol.Refuse(http.StatusNotFound, "relay: no community is configured for this host")

// Site is a community as reached at one of its addresses.
type Site struct {
	*Community
	Address
	Local bool // the address is one of this computer's own, not one that was added
}

// Directory maps hosts to communities, in memory. The zero value is empty.
type Directory struct {
	mu       sync.RWMutex
	stored   []Community
	public   []Address
	all      []*Community
	added    map[string]Site
	loopback Address
	lan      []Address
	tailnet  string // a host
}

// Set replaces the communities, which come oldest first.
func (d *Directory) Set(communities []Community) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stored = communities
	d.index()
}

// SetPublic gives the first community the addresses that follow from the settings,
// the best first, ahead of its stored ones.
func (d *Directory) SetPublic(addresses ...Address) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.public = addresses
	d.index()
}

func (d *Directory) index() {
	d.all, d.added = nil, map[string]Site{}
	for _, c := range d.stored {
		if c.ID == First {
			c.Hosts = distinctHosts(slices.Concat(d.public, c.Hosts))
		}
		d.all = append(d.all, &c)
		for _, address := range c.Hosts {
			d.added[address.Host] = Site{Community: &c, Address: address}
		}
	}
}

// distinctHosts keeps the first address of each host.
func distinctHosts(addresses []Address) (kept []Address) {
	for _, address := range addresses {
		if !slices.ContainsFunc(kept, func(a Address) bool { return a.Host == address.Host }) {
			kept = append(kept, address)
		}
	}

	return kept
}

// SetLoopback says where the relay listens on this computer, for links.
func (d *Directory) SetLoopback(address Address) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.loopback = address
}

// SetLAN replaces this computer's addresses on the network, the best first.
func (d *Directory) SetLAN(addresses []Address) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lan = addresses
}

// SetTailnet names a host that only the operator's own tailnet can reach, or none.
func (d *Directory) SetTailnet(host string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.tailnet = host
}

func (d *Directory) inTailnet(address Address) bool {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return address.Host == d.tailnet
}

// LAN returns what SetLAN was last given.
func (d *Directory) LAN() []Address {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.lan
}

// All returns every community, oldest first.
func (d *Directory) All() []*Community {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.all
}

// Get returns a community, or nil.
func (d *Directory) Get(id ID) *Community {
	for _, c := range d.All() {
		if c.ID == id {
			return c
		}
	}
	return nil
}

// Lookup returns the site for a Host header. The loopback names count on any
// port, so that a forwarded port works; no web page can make them its own.
func (d *Directory) Lookup(host string) (Site, bool) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	address := Address{Host: NormalHost(host), Secure: d.loopback.Secure}
	if site, found := d.added[address.Host]; found {
		return site, true
	}
	onLAN := slices.ContainsFunc(d.lan, func(a Address) bool { return a.Host == address.Host })
	if len(d.all) == 0 || !onLAN && !address.IsLoopback() {
		return Site{}, false
	}
	return Site{Community: d.all[0], Address: address, Local: true}, true
}

// Addresses returns where a community can be reached, the widest reach first:
// added addresses, the LAN, the operator's tailnet, loopback.
func (d *Directory) Addresses(id ID) []Address {
	c := d.Get(id)
	if c == nil { // deleted while a request was under way
		return nil
	}

	if id != First {
		return slices.Clone(c.Hosts)
	}

	var added, tailnet []Address
	for _, address := range c.Hosts {
		switch {
		case d.inTailnet(address):
			tailnet = append(tailnet, address)
		case !address.IsLoopback():
			added = append(added, address)
		}
	}

	d.mu.RLock()
	defer d.mu.RUnlock()
	return slices.Concat(added, d.lan, tailnet, []Address{d.loopback})
}

// Preferred returns the address for links: the operator's choice while it is one
// of the community's addresses, and otherwise the first of them, a secure one before a plain one.
// It is never loopback while the relay is on a network, nor unasked the tailnet's, which guests cannot open.
func (d *Directory) Preferred(id ID) Address {
	c, addresses := d.Get(id), d.Addresses(id)
	if c == nil || len(addresses) == 0 {
		return Address{}
	}

	chosen := c.Preferred
	shared := len(d.LAN()) > 0
	for _, a := range addresses {
		if a.Host == chosen && (!shared || !a.IsLoopback()) {
			return a
		}
	}

	for _, a := range addresses {
		if a.Secure && !a.IsLoopback() && !d.inTailnet(a) {
			return a
		}
	}
	return addresses[0]
}

// HasPublicURL reports whether any community has an added address, through which
// a proxy or a tunnel may bring in callers that seem to come from loopback.
func (d *Directory) HasPublicURL() bool {
	d.mu.RLock()
	defer d.mu.RUnlock()
	for _, site := range d.added {
		if !site.IsLoopback() {
			return true
		}
	}
	return false
}
