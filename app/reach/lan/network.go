package lan

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// Network is one of this computer's places on an IPv4 network.
type Network struct {
	// ID tells networks apart by range and by the router's hardware address, since
	// every other home and café uses 192.168.1.0/24.
	ID        string     `json:"id"`
	Interface string     `json:"interface"`
	Address   netip.Addr `json:"address"`
	// Virtual marks a VPN, or a bridge to containers or virtual machines.
	Virtual bool `json:"virtual"`
	// Unknown means that its router's hardware address cannot be read, so that any number
	// of networks have this ID. A yes then lasts only while the computer stays there.
	Unknown bool `json:"unknown"`
	// Shared means that the relay is to be reached there, which Problem may prevent.
	Shared  bool   `json:"shared"`
	Problem string `json:"problem"`

	link   net.Interface
	router router
}

// router is an interface's default gateway. Either part may be unknown.
type router struct {
	address  netip.Addr
	hardware net.HardwareAddr
}

// known reports whether the hardware address was read. Systems give zeros for one that was not.
func (r router) known() bool {
	return slices.ContainsFunc(r.hardware, func(b byte) bool { return b != 0 })
}

// behindUnknown ends the ID of an unknown network.
const behindUnknown = " behind an unknown router"

// virtualNames start the names that Docker, hypervisors and VPNs give their interfaces.
var virtualNames = []string{
	"docker", "br-", "podman", "cni", "flannel", "cilium", "kube", "lxcbr", "lxdbr", "incusbr", "mpqemubr",
	"virbr", "vmnet", "vmenet", "vboxnet", "vnic", "bridge1", "vethernet", "virtualbox", "vmware",
	"tap", "zt", "zerotier", "feth", "tailscale",
}

func newNetwork(link net.Interface, prefix netip.Prefix, via router) Network {
	n := Network{Interface: link.Name, Address: prefix.Addr(), link: link, router: via}
	named := slices.ContainsFunc(virtualNames, func(start string) bool {
		return strings.HasPrefix(strings.ToLower(link.Name), start)
	})
	tunnel := link.Flags&net.FlagPointToPoint != 0 || len(link.HardwareAddr) == 0
	// A bridge with a router behind it is the real network, as under Hyper-V or OpenWrt.
	n.Virtual = tunnel || named && !via.address.IsValid()

	switch {
	case via.known():
		n.ID = fmt.Sprintf("%s behind %s", prefix.Masked(), via.hardware)
	case via.address.IsValid() && !n.Virtual:
		n.ID, n.Unknown = fmt.Sprintf("%s on %s%s", prefix.Masked(), link.Name, behindUnknown), true
	default:
		n.ID = fmt.Sprintf("%s on %s", prefix.Masked(), link.Name)
	}
	return n
}

func (n Network) samePlace(other Network) bool { return n.ID == other.ID && n.Address == other.Address }

// rank is lowest for the network that people mean by "this network".
func (n Network) rank() int {
	switch {
	case n.Virtual:
		return 3
	case n.Address.IsLinkLocalUnicast():
		return 2
	case !n.router.address.IsValid():
		return 1
	}
	return 0
}

// scan lists the networks that this computer is on, the best first. It sends nothing.
func scan() ([]Network, error) {
	links, err := net.Interfaces()
	if err != nil {
		return nil, err
	}

	routerOf, err := routers()
	if err != nil {
		return nil, err
	}

	networks := []Network{}
	for _, link := range links {
		if link.Flags&(net.FlagUp|net.FlagRunning|net.FlagLoopback) != net.FlagUp|net.FlagRunning {
			continue
		}

		addresses, _ := link.Addrs() // It fails for an interface that has just gone.
		for _, address := range addresses {
			prefix, err := netip.ParsePrefix(address.String())
			if err != nil {
				continue
			}
			if prefix.Addr().Is4() {
				networks = append(networks, newNetwork(link, prefix, routerOf(link)))
			}
		}
	}
	slices.SortStableFunc(networks, func(a, b Network) int { return cmp.Compare(a.rank(), b.rank()) })
	return networks, nil
}

// routerTimeout is how long a router gets to give its hardware address.
const routerTimeout = 300 * time.Millisecond

// identify is scan, but first has the system ask for the hardware address of any
// router that it has not spoken to lately.
func identify() ([]Network, error) {
	networks, err := scan()
	asked := false
	for _, n := range networks {
		if !n.Unknown {
			continue
		}

		const discard = 9
		to := net.UDPAddrFromAddrPort(netip.AddrPortFrom(n.router.address, discard))
		if conn, err := net.DialUDP("udp4", nil, to); err == nil {
			_, _ = conn.Write(nil)
			_ = conn.Close()
			asked = true
		}
	}
	if !asked {
		return networks, err
	}
	time.Sleep(routerTimeout)
	return scan()
}
