package lan

import (
	"context"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/pion/mdns/v2"
	"golang.org/x/net/dns/dnsmessage"
)

const (
	// Service is the DNS-SD type under which a shared relay is found.
	Service = "_skep._tcp"
	// TTL is how long a guest's system may keep an address that has changed.
	TTL = 10 * time.Second
	// probeTime is how long another owner of a name gets to speak up (RFC 6762, 8.1).
	probeTime = 3 * askEvery
	// maxNames bounds the search for a free name, against a peer that claims them all.
	maxNames = 9
)

// announcer answers to a .local name and for the DNS-SD service.
type announcer struct {
	port   uint16
	scheme string

	wanted string          // the first choice of name, without .local
	label  string          // the name that was free
	probed map[string]bool // the networks on which it was
	conn   *mdns.Conn
	nsec   *nsecResponder
	on     []string // the places where conn answers
}

// name returns the name that is answered to, or would be tried first.
func (a *announcer) name() string { return a.label + ".local" }

// announce answers on these networks and no others. It does nothing if it does already.
func (a *announcer) announce(wanted string, networks []Network) error {
	if wanted != a.wanted {
		a.stop()
		a.wanted, a.label, a.probed = wanted, wanted, map[string]bool{}
	}

	var links []net.Interface
	var places []string
	unprobed := false
	for _, n := range networks {
		if n.link.Flags&net.FlagMulticast == 0 {
			continue
		}

		places = append(places, fmt.Sprint(n.ID, n.link.Index, n.Address))
		unprobed = unprobed || !a.probed[n.ID]
		if !slices.ContainsFunc(links, func(l net.Interface) bool { return l.Index == n.link.Index }) {
			links = append(links, n.link)
		}
	}
	if slices.Equal(places, a.on) {
		return nil
	}

	a.stop()
	if len(links) == 0 {
		return nil
	}

	// A new lease on a known network asks nobody: a cache there might answer with the old one.
	if unprobed {
		if err := a.findFreeName(links); err != nil {
			return err
		}

		for _, n := range networks {
			a.probed[n.ID] = true
		}
	}

	// It comes first: of the sockets on one port, the last gets what is sent to this computer alone.
	nsec, err := answerNSEC(links, map[string][]dnsmessage.Type{
		a.name() + ".":                      {dnsmessage.TypeA},
		a.label + "." + Service + ".local.": {dnsmessage.TypeSRV, dnsmessage.TypeTXT},
	})
	if err != nil {
		return err
	}

	conn, err := openMDNS(links,
		mdns.WithLocalNames(a.name()), mdns.WithResponseTTL(uint32(TTL.Seconds())), mdns.WithCacheRefresh(false),
		// No AAAA, since the relay does not listen at those addresses.
		mdns.WithRecordTypes(dnsmessage.TypeA, dnsmessage.TypePTR, dnsmessage.TypeSRV, dnsmessage.TypeTXT),
		mdns.WithService(mdns.ServiceInstance{
			Instance: a.label, Service: Service, Port: a.port,
			Text: []mdns.TXTEntry{mdns.NewTXTString("scheme", a.scheme)},
		}))
	if err != nil {
		nsec.close()
		return err
	}

	a.conn, a.nsec, a.on = conn, nsec, places
	return nil
}

func (a *announcer) findFreeName(links []net.Interface) error {
	for n := 1; n <= maxNames; n++ {
		label := a.wanted
		if n > 1 {
			label = fmt.Sprintf("%s-%d", a.wanted, n)
		}

		if _, err := resolve(context.Background(), label+".local", probeTime, links); err == nil {
			continue
		}
		if label != a.label {
			a.label, a.probed = label, map[string]bool{}
		}
		return nil
	}
	return fmt.Errorf("other computers answer to %s.local and its variants", a.wanted)
}

func (a *announcer) stop() {
	if a.conn != nil {
		_ = a.conn.Close()
		a.nsec.close()
	}
	a.conn, a.nsec, a.on = nil, nil, nil
}
