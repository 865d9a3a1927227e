package lan

import (
	"net"
	"net/netip"
	"syscall"

	"golang.org/x/net/route"
)

// routers reads the system's tables, and returns what finds an interface's router in them.
func routers() (func(net.Interface) router, error) {
	table, err := route.FetchRIB(syscall.AF_INET, route.RIBTypeRoute, 0)
	if err != nil {
		return nil, err
	}

	messages, err := route.ParseRIB(route.RIBTypeRoute, table)
	// nextHop returns where an interface sends what is for one address. The table holds
	// both the default route, as 0.0.0.0, and the neighbours, which lead to hardware.
	nextHop := func(link net.Interface, to [4]byte) route.Addr {
		for _, message := range messages {
			m, ok := message.(*route.RouteMessage)
			if ok && m.Index == link.Index && len(m.Addrs) > syscall.RTAX_GATEWAY {
				if destination, ok := m.Addrs[syscall.RTAX_DST].(*route.Inet4Addr); ok && destination.IP == to {
					return m.Addrs[syscall.RTAX_GATEWAY]
				}
			}
		}
		return nil
	}

	return func(link net.Interface) (found router) {
		if gateway, ok := nextHop(link, [4]byte{}).(*route.Inet4Addr); ok {
			found.address = netip.AddrFrom4(gateway.IP)
			if neighbour, ok := nextHop(link, gateway.IP).(*route.LinkAddr); ok {
				found.hardware = neighbour.Addr
			}
		}
		return found
	}, err
}
