package lan_test

import (
	"net"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/dns/dnsmessage"

	"github.com/skep-relay/skep/app/apptest"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// ask sends one mDNS question from an address of the peer's, and returns the first answer.
func (p *peer) ask(from, name string, kind dnsmessage.Type, patience time.Duration) *dnsmessage.Resource {
	group := &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: 5353}
	var conn net.PacketConn
	require.NoError(p.t, p.do(func() (err error) {
		if from == "" {
			conn, err = net.ListenMulticastUDP("udp4", nil, group)
		} else {
			conn, err = net.ListenPacket("udp4", from)
		}
		return err
	}))
	defer conn.Close()

	question := dnsmessage.Question{Name: dnsmessage.MustNewName(name), Type: kind, Class: dnsmessage.ClassINET}
	packet, err := (&dnsmessage.Message{Questions: []dnsmessage.Question{question}}).Pack()
	require.NoError(p.t, err)
	_, err = conn.WriteTo(packet, group)
	require.NoError(p.t, err)

	require.NoError(p.t, conn.SetReadDeadline(time.Now().Add(patience)))
	for buffer := make([]byte, 1500); ; {
		n, _, err := conn.ReadFrom(buffer)
		if err != nil {
			return nil
		}

		var reply dnsmessage.Message
		require.NoError(p.t, reply.Unpack(buffer[:n]))
		if len(reply.Answers) > 0 && reply.Answers[0].Header.Name == question.Name {
			return &reply.Answers[0]
		}
	}
}

func TestAGuestIsToldAtOnceThatTheNameHasNoIPv6Address(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	guest := home(t)
	guest.ip("route add 224.0.0.0/4 dev eth0")
	address, err := url.Parse(share(t, apptest.Start(t), "", true).URL)
	require.NoError(t, err)

	name, label := address.Hostname()+".", strings.TrimSuffix(address.Hostname(), ".local")
	onlyA := &dnsmessage.UnknownResource{Type: 47, Data: []byte("\x0b" + label + "\x05local\x00" + "\x00\x01\x40")}

	for from, class := range map[string]dnsmessage.Class{"": 0x8001, "192.168.1.1:0": 1} {
		answer := guest.ask(from, name, dnsmessage.TypeAAAA, Patience)
		require.NotNil(t, answer, from)
		require.Equal(t, onlyA, answer.Body)
		require.Equal(t, class, answer.Header.Class)
	}

	require.Equal(t, dnsmessage.TypeA, guest.ask("", name, dnsmessage.TypeA, Patience).Header.Type)
	require.Nil(t, guest.ask("", "other.local.", dnsmessage.TypeAAAA, 300*time.Millisecond))
}
