package lan

import (
	"encoding/binary"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

// routers reads the system's tables, and returns what finds an interface's router in them.
func routers() (func(net.Interface) router, error) {
	routes, err := os.ReadFile("/proc/net/route")
	if err != nil {
		return nil, err
	}

	neighbours, err := os.ReadFile("/proc/net/arp")
	return func(link net.Interface) (found router) {
		for line := range strings.Lines(string(routes)) {
			// Iface Destination Gateway Flags RefCnt Use Metric Mask …
			if f := strings.Fields(line); len(f) > 7 && f[0] == link.Name && f[7] == "00000000" {
				if gateway, _ := strconv.ParseUint(f[2], 16, 32); gateway != 0 {
					found.address, _ = netip.AddrFromSlice(binary.NativeEndian.AppendUint32(nil, uint32(gateway)))
					break
				}
			}
		}

		for line := range strings.Lines(string(neighbours)) {
			// Address Type Flags Hardware Mask Device, where no flags means no answer yet.
			f := strings.Fields(line)
			if len(f) > 5 && f[5] == link.Name && f[0] == found.address.String() && f[2] != "0x0" {
				found.hardware, _ = net.ParseMAC(f[3])
			}
		}
		return found
	}, err
}
