package lan_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pion/mdns/v2"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/ipv4"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/app/reach/lan"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

const (
	laptop    = "192.168.1.20"
	homeMAC   = "02:00:00:00:00:01"
	cafeMAC   = "02:00:00:00:00:02"
	homeID    = "192.168.1.0/24 behind " + homeMAC
	onBridge  = "172.17.0.1"
	byDefault = "route replace default via 192.168.1.1"
)

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, Patience, 10*time.Millisecond)
}

// home puts the test on a network, whose router is also its guest.
func home(t *testing.T) *peer {
	guest := plug(t, "wlan0", laptop+"/24", "192.168.1.1/24")
	guest.ip("link set eth0 address " + homeMAC)
	ip(t, byDefault)
	return guest
}

// roam makes it another network with the very same numbers.
func roam(t *testing.T, router *peer, mac string) {
	router.ip("link set eth0 address " + mac)
	ip(t, "neighbour flush all")
}

func share(t *testing.T, s *apptest.Skep, network string, on bool) api.Sharing {
	t.Helper()
	sharing, err := api.Share.Call(t.Context(), s, api.ShareAnswer{Network: network, Shared: on})
	require.NoError(t, err)
	require.Empty(t, sharing.Problems)
	return sharing
}

// awaitLook lets the daemon take one look of its own, which must show what is wanted.
// Unlike Sharing, Status causes none.
func awaitLook(t *testing.T, s *apptest.Skep, wanted func(api.Status) bool) {
	t.Helper()
	s.Clock.Advance(lan.LookEvery)
	eventually(t, func() bool {
		status, err := api.GetStatus.Call(t.Context(), s, nil)
		return err == nil && wanted(status)
	})
}

// system stands in for the operating system's news of networks and of waking.
type system struct{ tell func(woke bool) }

func (sys *system) start(t *testing.T, flags ...string) *apptest.Skep {
	return apptest.StartWith(t, reach.Ways{Watch: func(changed func(bool)) (func(), error) {
		sys.tell = changed
		return func() {}, nil
	}}, flags...)
}

func finding(t *testing.T, s *apptest.Skep, check string) doctor.Finding {
	t.Helper()
	findings, err := api.RunDoctor.Call(t.Context(), s, nil)
	require.NoError(t, err)
	for _, f := range findings {
		if f.Check == check {
			return f
		}
	}
	return doctor.Finding{}
}

// from returns the peer's view of the relay at a URL.
func from(p *peer, s *apptest.Skep, url string) *Server {
	wire := s.Wire().At(strings.TrimPrefix(url, "http://"))
	wire.HTTP.Transport = &http.Transport{DialContext: p.dial, DisableKeepAlives: true}
	return wire
}

// browse returns the Skeps that answer the peer's question for the DNS-SD service.
func (p *peer) browse(patience time.Duration, enough int) (found []mdns.ServiceEvent) {
	var conn *mdns.Conn
	require.NoError(p.t, p.do(func() error {
		socket, err := net.ListenPacket("udp4", mdns.DefaultAddressIPv4)
		if err == nil {
			conn, err = mdns.NewServer(ipv4.NewPacketConn(socket), nil, mdns.WithQueryInterval(100*time.Millisecond))
		}
		return err
	}))
	defer conn.Close()
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	events := make(chan mdns.ServiceEvent, 16)
	conn.OnServiceDiscovered(func(event mdns.ServiceEvent) { events <- event })
	require.NoError(p.t, conn.Browse(ctx, lan.Service))
	for len(found) < enough {
		select {
		case event := <-events:
			found = append(found, event)
		case <-ctx.Done():
			return found
		}
	}
	return found
}

func (p *peer) hearsNothing() bool { return len(p.browse(300*time.Millisecond, 1)) == 0 }

func TestAGuestJoinsByNameAndFollowsTheHostToANewAddress(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	ctx, guest, key := t.Context(), home(t), protocol.NewSigner()
	var sys system
	s := sys.start(t)
	port := netip.MustParseAddrPort(s.Addr).Port()
	require.False(t, guest.reaches(laptop, port))
	require.True(t, guest.hearsNothing())

	sharing := share(t, s, "", true)
	require.Regexp(t, `^http://skep-[0-9a-f]{6}\.local:\d+$`, sharing.URL)
	require.Contains(t, finding(t, s, "firewall").Text, "could be in the way")
	minted, err := api.CreateInvite.Call(ctx, s, api.NewInvite{Terms: invite.Terms{Label: "by name"}})
	require.NoError(t, err)
	require.Equal(t, sharing.URL+"/invite/"+minted.Code, minted.URL)

	wire := from(guest, s, sharing.URL)
	require.Equal(t, http.StatusOK, wire.Get(nil, "/invite/"+minted.Code).Status)
	require.Equal(t, http.StatusOK, wire.Claim(key, minted.Code).Status)
	first := wire.Connect(key).Publish(1, "hello from the sofa")

	// The operator prefers the number for a while, and may not prefer loopback.
	number := fmt.Sprintf("http://%s:%d", laptop, port)
	_, err = api.AddHost.Call(ctx, s, api.NewHost{URL: s.HTTPURL, Preferred: true})
	require.ErrorContains(t, err, "while the relay is shared")
	_, err = api.AddHost.Call(ctx, s, api.NewHost{URL: number, Preferred: true})
	require.NoError(t, err)
	_, err = api.CreateInvite.Call(ctx, s, api.NewInvite{Terms: invite.Terms{Label: "by number"}})
	require.NoError(t, err)
	require.Empty(t, finding(t, s, "invite-addresses"))
	_, err = api.GetSharing.Call(ctx, s, nil)
	require.NoError(t, err)
	require.Equal(t, doctor.Fine, finding(t, s, "firewall").Severity)

	// A new lease. The news of it must do, with no look of Skep's own.
	ip(t, "address flush dev wlan0", "address add 192.168.1.77/24 dev wlan0", byDefault)
	sys.tell(false)
	second := wire.Connect(key).Publish(1, "back again")
	require.ElementsMatch(t, []string{first.ID, second.ID}, IDs(wire.Query(key, F{"kinds": L{1}})))

	invites, err := api.ListInvites.Call(ctx, s, nil)
	require.NoError(t, err)
	dead := map[string]bool{}
	for _, i := range invites {
		dead[i.Label] = i.DeadAddress
	}
	require.Equal(t, map[string]bool{"by name": false, "by number": true}, dead)
	require.Contains(t, finding(t, s, "invite-addresses").Text, `"by number" at `+number)

	// Off means off, for those who are in too.
	socket, _ := wire.Upgrade("/", nil)
	_, _, err = socket.Read(ctx) // the challenge
	require.NoError(t, err)
	require.Equal(t, s.HTTPURL, share(t, s, "", false).URL)
	_, _, err = socket.Read(ctx)
	require.ErrorIs(t, err, io.EOF)
	require.False(t, guest.reaches("192.168.1.77", port))
	require.True(t, guest.hearsNothing())
}

func TestTheSwitchIsRememberedForEachNetwork(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	ctx, router := t.Context(), home(t)
	var sys system
	s := sys.start(t, "lan-name=Hive.local")
	port := share(t, s, "", true).Port

	roam(t, router, cafeMAC)
	awaitLook(t, s, func(status api.Status) bool { return status.NewNetwork && !status.Shared })
	require.False(t, router.reaches(laptop, port))
	require.True(t, router.hearsNothing())
	question := finding(t, s, "sharing")
	require.Contains(t, question.Text, "This network is new")
	require.NoError(t, s.Apply(ctx, *question.Fix))
	require.True(t, router.reaches("hive.local", port))
	require.False(t, share(t, s, "", false).Asking, "a no is an answer too")

	require.NoError(t, s.Restart("lan-name=hive"))
	require.False(t, router.reaches(laptop, port))

	// It sleeps in the café and wakes at home, with an interface that was made anew.
	ip(t, "link delete wlan0")
	awaitLook(t, s, func(status api.Status) bool { return !status.Shared })
	router = home(t)
	sys.tell(true)
	require.True(t, router.reaches("hive.local", port))

	_, err := api.ChangeSettings.Call(ctx, s, map[string]any{"open": true})
	require.NoError(t, err)
	risk := finding(t, s, "sharing")
	require.Contains(t, risk.Text, "open while shared")
	require.NoError(t, s.Apply(ctx, *risk.Fix))
	require.Equal(t, doctor.Note, finding(t, s, "sharing").Severity)

	// A yes can be taken back from afar.
	roam(t, router, cafeMAC)
	require.False(t, share(t, s, homeID, false).Remembered[homeID])
	_, err = api.Share.Call(ctx, s, api.ShareAnswer{Network: "wlan9", Shared: true})
	require.ErrorContains(t, err, `no network called "wlan9"`)

	require.NoError(t, s.Restart("lan=true"))
	require.True(t, router.reaches(laptop, port), "the flag outranks a no")
	_, err = api.Share.Call(ctx, s, api.ShareAnswer{})
	require.ErrorContains(t, err, "--lan shares on every network")
}

func TestAnUnknownNetworkIsSharedOnlyWhileTheComputerStays(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	const silentRouter = "route replace default via 192.168.1.254"
	guest := plug(t, "wlan0", laptop+"/24", "192.168.1.1/24")
	var sys system
	s := sys.start(t)
	port := share(t, s, "", true).Port // with no router, which is another network
	asking := func(status api.Status) bool { return status.NewNetwork && !status.Shared }

	for _, arrive := range []func(){
		func() { ip(t, silentRouter) },
		func() { sys.tell(true) },
		func() { require.NoError(t, s.Restart()) },
		func() {
			ip(t, "address flush dev wlan0")
			awaitLook(t, s, func(status api.Status) bool { return !status.Shared })
			ip(t, "address add "+laptop+"/24 dev wlan0", silentRouter)
			sys.tell(false)
		},
	} {
		arrive()
		awaitLook(t, s, asking)
		require.False(t, guest.reaches(laptop, port))

		question := finding(t, s, "sharing")
		require.Contains(t, question.Text, "cannot tell which network")
		require.NoError(t, s.Apply(t.Context(), *question.Fix))
		sharing, err := api.GetSharing.Call(t.Context(), s, nil)
		require.NoError(t, err)
		port = sharing.Port
		require.True(t, guest.reaches(laptop, port))
	}

	require.False(t, share(t, s, "", false).Asking)
	require.False(t, guest.reaches(laptop, port))
}

func TestABridgeIsSharedOnlyByChoiceAndIsNeverFirst(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	container := plug(t, "docker0", onBridge+"/16", "172.17.0.2/16")
	s := apptest.Start(t)
	_, err := api.Share.Call(t.Context(), s, api.ShareAnswer{Shared: true})
	require.ErrorContains(t, err, "join a Wi-Fi network")

	home(t)
	port := share(t, s, "", true).Port
	require.False(t, container.reaches(onBridge, port))
	require.True(t, container.hearsNothing())

	sharing := share(t, s, "docker0", true)
	require.Equal(t, onBridge, container.browse(Patience, 1)[0].Addr.String())
	require.True(t, container.reaches(sharing.Name, port))

	// With no multicast there is no name, and links fall back on the real network.
	ip(t, "link set wlan0 multicast off", "link set docker0 multicast off")
	awaitLook(t, s, func(status api.Status) bool { return status.HTTPURL == fmt.Sprintf("http://%s:%d", laptop, port) })
}

func TestTwoSkepsGetDifferentNames(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	guest := home(t)
	ports := map[string]uint16{}
	for _, name := range []string{"", "", "hive", "hive"} {
		sharing, err := api.GetSharing.Call(t.Context(), apptest.Start(t, "lan=true", "lan-name="+name), nil)
		require.NoError(t, err)
		ports[sharing.Name+"."] = sharing.Port
	}
	require.Len(t, ports, 4)
	require.Contains(t, ports, "hive-2.local.")
	announced := map[string]uint16{}
	for _, event := range guest.browse(Patience, len(ports)) {
		announced[event.Instance.Host] = event.Instance.Port
		require.Equal(t, laptop, event.Addr.String())
	}
	require.Equal(t, ports, announced)
}

func TestWhatIsInTheWayIsNamed(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	guest := home(t)
	s := apptest.Start(t)
	port := netip.MustParseAddrPort(s.Addr).Port()
	other, err := net.Listen("tcp", fmt.Sprintf("%s:%d", laptop, port))
	require.NoError(t, err)
	sharing, err := api.Share.Call(t.Context(), s, api.ShareAnswer{Shared: true})
	require.NoError(t, err)
	require.False(t, sharing.Shared)
	require.Contains(t, finding(t, s, "sharing").Text, "address already in use")

	require.NoError(t, other.Close())
	awaitLook(t, s, func(status api.Status) bool { return status.Shared })
	require.True(t, guest.reaches(laptop, port))

	require.NoError(t, os.WriteFile(filepath.Join(s.Dir, lan.FileName), []byte("{"), 0o600))
	require.ErrorContains(t, s.Restart(), "networks.yaml is damaged")
	require.False(t, guest.reaches(laptop, port))
}
