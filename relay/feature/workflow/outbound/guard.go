package outbound

import (
	"net"
	"net/netip"
	"slices"
	"strings"
)

var (
	reserved = prefixes(`0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12
		192.168.0.0/16 198.18.0.0/15 224.0.0.0/3
		fc00::/7 fe80::/10 ff00::/8 64:ff9b:1::/48 2001::/32 2002::/16 2001:db8::/32`)
	// carriers end in an IPv4 address: the compatible (which holds :: and ::1),
	// mapped, translated and NAT64 forms.
	carriers = prefixes(`::/96 ::ffff:0:0/96 ::ffff:0:0:0/96 64:ff9b::/96`)
)

func prefixes(list string) (parsed []netip.Prefix) {
	for text := range strings.FieldsSeq(list) {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}

// IsPublic reports whether a workflow may call addr without the operator's leave.
func IsPublic(addr netip.Addr) bool {
	addr = addr.WithZone("") // no prefix contains an address with a zone
	within := func(p netip.Prefix) bool { return p.Contains(addr) }
	if slices.ContainsFunc(carriers, within) {
		bytes := addr.As16()
		addr = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	return addr.IsValid() && !slices.ContainsFunc(reserved, within)
}

// Allowed lists the hosts that may be called whatever their address, each as
// "host" or "host:port", spelled as in the workflow's URL.
type Allowed []string

// Has reports whether the list names host, on any port or on this one.
func (a Allowed) Has(host, port string) bool {
	return slices.ContainsFunc(a, func(entry string) bool {
		entry = strings.TrimSpace(entry)
		return strings.EqualFold(strings.Trim(entry, "[]"), host) ||
			strings.EqualFold(entry, net.JoinHostPort(host, port))
	})
}
