package gate

import (
	"cmp"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// source returns who is calling and which host they asked for. Forwarding headers
// count only from a trusted proxy, and only as far back as the chain is trusted:
// whatever is further left is the caller's own claim.
func source(r *http.Request, proxies []netip.Prefix) (peer netip.Addr, host string) {
	trusted := func(a netip.Addr) bool {
		return slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(a) })
	}
	remote, _ := netip.ParseAddrPort(r.RemoteAddr)
	peer = remote.Addr().Unmap().WithZone("")
	if !trusted(peer) {
		return peer, r.Host
	}
	for _, hop := range slices.Backward(listed(r, "X-Forwarded-For")) {
		from, err := netip.ParseAddr(hop)
		if err != nil || !trusted(peer) {
			break
		}
		peer = from.Unmap().WithZone("")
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

var forwardingHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip", "Cf-Connecting-Ip"}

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
