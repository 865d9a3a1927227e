package gate

import (
	"cmp"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// proxies are the networks whose forwarding headers count.
type proxies []netip.Prefix

func parseProxies(networks []string) proxies {
	p := make(proxies, len(networks))
	for i, network := range networks {
		p[i], _ = netip.ParsePrefix(network) // The setting has checked it, and an invalid one contains nothing.
	}
	return p
}

func (p proxies) have(a netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(a) })
}

func plain(a netip.Addr) netip.Addr { return a.Unmap().WithZone("") }

// source returns who is behind a request that came from peer, and which host they asked
// for. Forwarding headers count only as far back as the chain is trusted: whatever is
// further left is the caller's own claim.
func (p proxies) source(r *http.Request, peer netip.Addr) (caller netip.Addr, host string) {
	if !p.have(peer) {
		return peer, r.Host
	}

	for _, hop := range slices.Backward(listed(r, "X-Forwarded-For")) {
		from, err := netip.ParseAddr(hop)
		if err != nil {
			break
		}

		peer = plain(from)
		if !p.have(peer) {
			break
		}
	}

	hosts := listed(r, "X-Forwarded-Host")
	return peer, cmp.Or(hosts[len(hosts)-1], r.Host)
}

// listed returns the comma-separated items of a header; there is at least one.
func listed(r *http.Request, name string) []string {
	items := strings.Split(strings.Join(r.Header.Values(name), ","), ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

var forwardingHeaders = []string{
	"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip", "Cf-Connecting-Ip",
}

func forwarded(r *http.Request) bool {
	return slices.ContainsFunc(forwardingHeaders, func(name string) bool { return r.Header[name] != nil })
}

// Network returns what the limits on an address count as one caller: an IPv4
// address, or an IPv6 /64, since one machine can use all of that.
func (v *Visit) Network() string {
	if v.Peer.Is6() && !v.Peer.IsLoopback() {
		return netip.PrefixFrom(v.Peer, 64).Masked().String()
	}
	return v.Peer.String()
}
