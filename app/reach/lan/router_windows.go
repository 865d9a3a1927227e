package lan

import (
	"encoding/binary"
	"errors"
	"net"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/windows"
)

var getIPNetTable = windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetIpNetTable")

// routers reads the system's tables, and returns what finds an interface's router in them.
func routers() (func(net.Interface) router, error) {
	var table *windows.MibIpForwardTable2
	if err := windows.GetIpForwardTable2(windows.AF_INET, &table); err != nil {
		return nil, err
	}
	defer windows.FreeMibTable(unsafe.Pointer(table))

	found := map[int]router{}
	for _, row := range table.Rows() {
		gateway := netip.AddrFrom4((*windows.RawSockaddrInet4)(unsafe.Pointer(&row.NextHop)).Addr)
		if row.DestinationPrefix.PrefixLength == 0 && !gateway.IsUnspecified() {
			found[int(row.InterfaceIndex)] = router{address: gateway}
		}
	}

	rows, err := neighbours()
	for _, row := range rows {
		const invalid = 2
		if r := found[int(row.Index)]; r.address == netip.AddrFrom4(row.Address) && row.Type != invalid {
			found[int(row.Index)] = router{r.address, row.Hardware[:min(row.HardwareLength, 8)]}
		}
	}
	return func(link net.Interface) router { return found[link.Index] }, err
}

// neighbour is MIB_IPNETROW.
type neighbour struct {
	Index, HardwareLength uint32
	Hardware              [8]byte
	Address               [4]byte
	Type                  uint32
}

func neighbours() ([]neighbour, error) {
	for size := uint32(4096); ; {
		table := make([]byte, size)
		code, _, _ := getIPNetTable.Call(uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)), 0)
		switch err := windows.Errno(code); {
		case code == 0:
			rows := make([]neighbour, binary.NativeEndian.Uint32(table))
			_, err := binary.Decode(table[4:], binary.NativeEndian, rows)
			return rows, err
		case errors.Is(err, windows.ERROR_NO_DATA):
			return nil, nil
		case !errors.Is(err, windows.ERROR_INSUFFICIENT_BUFFER):
			return nil, err
		}
	}
}
