package lan

import (
	"errors"
	"net"
	"slices"
	"strings"

	"github.com/pion/mdns/v2"
	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/net/ipv4"
)

const (
	typeNSEC   dnsmessage.Type  = 47
	cacheFlush dnsmessage.Class = 1 << 15
)

var mdnsGroup = &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: 5353}

// nsecResponder says which record types a name lacks (RFC 6762, 6.1), which package mdns does
// not. Without that, macOS waits five seconds for an IPv6 address at each lookup.
type nsecResponder struct {
	conn  *ipv4.PacketConn
	links []net.Interface
	has   map[string][]dnsmessage.Type // by name, in lower case and with its final dot
}

// answerNSEC answers on these links until the responder is closed.
func answerNSEC(links []net.Interface, has map[string][]dnsmessage.Type) (*nsecResponder, error) {
	socket, err := net.ListenPacket("udp4", mdns.DefaultAddressIPv4)
	if err != nil {
		return nil, err
	}

	r := &nsecResponder{conn: ipv4.NewPacketConn(socket), links: links, has: has}
	for _, link := range links {
		_ = r.conn.JoinGroup(&link, mdnsGroup) // one link's failure must not silence the others
	}
	_ = r.conn.SetMulticastTTL(255) // as the RFC advises; the default reaches the link too

	go r.serve()
	return r, nil
}

func (r *nsecResponder) close() { _ = r.conn.Close() }

func (r *nsecResponder) serve() {
	packet := make([]byte, 9000) // the most that mDNS allows
	for {
		n, _, from, err := r.conn.ReadFrom(packet)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil {
			r.answer(packet[:n], from.(*net.UDPAddr))
		}
	}
}

func (r *nsecResponder) answer(packet []byte, asker *net.UDPAddr) {
	var query dnsmessage.Message
	if err := query.Unpack(packet); err != nil {
		return
	}
	if query.Response {
		return
	}

	reply := dnsmessage.Message{Header: dnsmessage.Header{Response: true, Authoritative: true}}
	to, class := mdnsGroup, dnsmessage.ClassINET|cacheFlush
	if asker.Port != mdnsGroup.Port { // a plain resolver, which expects plain DNS (6.7)
		reply.ID, reply.Questions = query.ID, query.Questions
		to, class = asker, dnsmessage.ClassINET
	}

	for name, types := range r.has {
		asksInVain := func(q dnsmessage.Question) bool {
			return strings.EqualFold(q.Name.String(), name) && q.Type != dnsmessage.TypeALL &&
				!slices.Contains(types, q.Type)
		}
		if i := slices.IndexFunc(query.Questions, asksInVain); i >= 0 {
			reply.Answers = append(reply.Answers, nsec(query.Questions[i].Name, class, types))
		}
	}

	if len(reply.Answers) > 0 {
		r.send(reply, asker.IP, to)
	}
}

// send replies on the asker's link, unless the relay is not shared there.
func (r *nsecResponder) send(reply dnsmessage.Message, asker net.IP, to *net.UDPAddr) {
	i := slices.IndexFunc(r.links, func(link net.Interface) bool { return isOnLink(link, asker) })
	if i < 0 {
		return
	}

	packet, err := reply.Pack()
	if err != nil {
		return
	}
	if err := r.conn.SetMulticastInterface(&r.links[i]); err != nil {
		return
	}
	_, _ = r.conn.WriteTo(packet, nil, to) // the asker repeats a question that gets no answer
}

func isOnLink(link net.Interface, ip net.IP) bool {
	addresses, _ := link.Addrs() // a link that has gone has none
	return slices.ContainsFunc(addresses, func(address net.Addr) bool {
		network, ok := address.(*net.IPNet)
		return ok && network.Contains(ip)
	})
}

// nsec returns the record that says that a name has these types and no others.
func nsec(name dnsmessage.Name, class dnsmessage.Class, types []dnsmessage.Type) dnsmessage.Resource {
	var data []byte
	for label := range strings.SplitSeq(name.String(), ".") { // in mDNS the next name is the name itself
		data = append(data, byte(len(label))) //nolint:gosec // a label has at most 63 bytes
		data = append(data, label...)
	}

	bitmap := make([]byte, slices.Max(types)/8+1)
	for _, t := range types {
		bitmap[t/8] |= 0x80 >> (t % 8)
	}
	data = append(data, 0, byte(len(bitmap))) //nolint:gosec // the first window has at most 32 bytes
	data = append(data, bitmap...)

	return dnsmessage.Resource{
		Header: dnsmessage.ResourceHeader{Name: name, Class: class, TTL: uint32(TTL.Seconds())},
		Body:   &dnsmessage.UnknownResource{Type: typeNSEC, Data: data},
	}
}
