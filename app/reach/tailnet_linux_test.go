package reach_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"tailscale.com/derp/derpserver"
	"tailscale.com/ipn/store/mem"
	"tailscale.com/net/netns"
	"tailscale.com/net/stun/stuntest"
	"tailscale.com/tailcfg"
	"tailscale.com/tsnet"
	"tailscale.com/tstest/integration/testcontrol"
	"tailscale.com/types/key"
	"tailscale.com/types/logger"
)

const (
	deviceName = "hive"
	tsName     = deviceName + ".example.ts.net"
)

// tailnet is a control server and a DERP relay.
type tailnet struct {
	*testcontrol.Server
	t *testing.T
}

// newTailnet starts one, after set has had its say. Nodes find it by TS_CONTROL_URL.
func newTailnet(t *testing.T, n *internet, set func(*testcontrol.Server)) *tailnet {
	netns.SetEnabled(false)
	control := &testcontrol.Server{
		DERPMap: startDERP(t), DNSConfig: &tailcfg.DNSConfig{Proxied: true}, MagicDNSDomain: "example.ts.net",
		OnSetDNS: func(r *tailcfg.SetDNSRequest) error { return n.publish(fmt.Sprintf("%s. TXT %q", r.Name, r.Value)) },
		Logf:     logger.Discard,
	}
	set(control)

	control.HTTPTestServer = httptest.NewUnstartedServer(control)
	control.HTTPTestServer.Start()
	t.Cleanup(control.HTTPTestServer.Close)
	t.Setenv("TS_CONTROL_URL", control.HTTPTestServer.URL)

	return &tailnet{control, t}
}

func startDERP(t *testing.T) *tailcfg.DERPMap {
	relay := derpserver.New(key.NewNode(), logger.Discard)
	server := httptest.NewTLSServer(derpserver.Handler(relay))
	stun, stopSTUN := stuntest.Serve(t)
	t.Cleanup(func() {
		_ = relay.Close()
		server.Close()
		stopSTUN()
	})

	node := &tailcfg.DERPNode{
		Name: "1a", RegionID: 1, HostName: "127.0.0.1", IPv4: "127.0.0.1", IPv6: "none", InsecureForTests: true,
		DERPPort: server.Listener.Addr().(*net.TCPAddr).Port, STUNPort: stun.Port, STUNTestIP: "127.0.0.1",
	}

	return &tailcfg.DERPMap{Regions: map[int]*tailcfg.DERPRegion{1: {RegionID: 1, Nodes: []*tailcfg.DERPNode{node}}}}
}

// skep returns the control server's record of Skep's node.
func (tn *tailnet) skep() *tailcfg.Node {
	for _, node := range tn.AllNodes() {
		if node.Name == tsName+"." {
			return node
		}
	}
	tn.t.Fatal("Skep has no node")

	return nil
}

// join adds a second node.
func (tn *tailnet) join() *tsnet.Server {
	node := &tsnet.Server{
		Hostname: "guest", Dir: tn.t.TempDir(), Store: new(mem.Store), Ephemeral: true, UserLogf: logger.Discard,
	}
	_, err := node.Up(tn.t.Context())
	require.NoError(tn.t, err)
	tn.t.Cleanup(func() { _ = node.Close() })

	return node
}

// funnel does what Tailscale's Funnel servers do: it takes connections from the internet, and hands
// each to Skep's node with its client's address. It sees only TLS.
type funnel struct {
	node   *tsnet.Server
	client atomic.Value // the address that it gives for each client
}

func startFunnel(t *testing.T, n *internet, node *tsnet.Server) *funnel {
	require.NoError(t, n.publish(tsName+". A "+funnelIP))
	l, err := net.Listen("tcp", funnelIP+":443")
	require.NoError(t, err)
	t.Cleanup(func() { _ = l.Close() })

	f := &funnel{node: node}
	f.client.Store("203.0.113.7:50000")
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go f.forward(t.Context(), conn)
		}
	}()

	return f
}

func (f *funnel) forward(ctx context.Context, outside net.Conn) {
	defer outside.Close()

	inside, err := f.node.Dial(ctx, "tcp", f.peerAPI(ctx))
	if err != nil {
		return
	}
	defer inside.Close()

	const request = "POST /v0/ingress HTTP/1.1\r\nHost: %s\r\n" +
		"Tailscale-Ingress-Src: %s\r\nTailscale-Ingress-Target: %s:443\r\n\r\n"
	fmt.Fprintf(inside, request, inside.RemoteAddr(), f.client.Load(), tsName)

	replies := bufio.NewReader(inside)
	reply, err := http.ReadResponse(replies, nil) // The connection is its body.
	if err != nil {
		return
	}
	if reply.StatusCode != http.StatusSwitchingProtocols {
		return
	}

	go func() {
		_, _ = io.Copy(inside, outside)
		_ = inside.Close()
	}()
	_, _ = io.Copy(outside, replies)
}

// peerAPI returns where Skep's node takes Funnel's connections, or "" while that is not known.
func (f *funnel) peerAPI(ctx context.Context) string {
	client, _ := f.node.LocalClient()
	status, err := client.Status(ctx)
	if err != nil {
		return ""
	}

	for _, peer := range status.Peer {
		if len(peer.PeerAPIURL) > 0 {
			return strings.TrimPrefix(peer.PeerAPIURL[0], "http://")
		}
	}

	return ""
}
