// These tests run the real libraries against servers of their own, in a network namespace with no
// way out.
package reach_test

import (
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
)

// The namespace's addresses, besides loopback.
const (
	ownIP    = "192.0.2.1"
	funnelIP = "192.0.2.2"
)

// internet is what the namespace has in place of one: DNS, and a certificate authority.
type internet struct {
	// authority is the flag that makes Skep use it, and roots the file that trusts it.
	authority, roots string
	records          sync.Map // of dns.RR, by name
}

// newInternet starts one whose certificates last for lifetime.
func newInternet(t *testing.T, lifetime time.Duration) *internet {
	ip(t, "link add eth0 up type veth peer name far0", "link set far0 up",
		"address add "+ownIP+"/24 dev eth0", "address add "+funnelIP+"/32 dev lo", "route add default dev eth0")
	for _, proxy := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"} {
		t.Setenv(proxy, "")
	}

	n := &internet{}
	n.startDNS(t)
	n.startAuthority(t, lifetime)

	return n
}

func ip(t *testing.T, commands ...string) {
	t.Helper()

	cmd := exec.Command(apptest.Program(t, "ip"), "-batch", "-")
	cmd.Stdin = strings.NewReader(strings.Join(commands, "\n"))
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

// publish adds a DNS record, given as a line of a zone file.
func (n *internet) publish(line string) error {
	record, err := dns.NewRR(line)
	if err != nil {
		return err
	}
	n.records.Store(record.Header().Name, record)

	return nil
}

func (n *internet) startDNS(t *testing.T) {
	conn, err := net.ListenPacket("udp", "127.0.0.1:53")
	require.NoError(t, err)

	server := &dns.Server{PacketConn: conn, Handler: dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		reply, question := new(dns.Msg).SetReply(query), query.Question[0]
		reply.Authoritative = true

		record, found := n.records.Load(strings.ToLower(question.Name))
		if !found {
			reply.Rcode = dns.RcodeNameError
		} else if record.(dns.RR).Header().Rrtype == question.Qtype {
			reply.Answer = []dns.RR{record.(dns.RR)}
		}
		_ = w.WriteMsg(reply)
	})}
	go func() { _ = server.ActivateAndServe() }()
	t.Cleanup(func() { _ = conn.Close() })

	// The mount is the namespace's own.
	resolver := filepath.Join(t.TempDir(), "resolv.conf")
	require.NoError(t, os.WriteFile(resolver, []byte("nameserver 127.0.0.1\n"), 0o644))
	require.NoError(t, syscall.Mount(resolver, "/etc/resolv.conf", "", syscall.MS_BIND, ""))
}

// startAuthority runs Pebble, which checks each challenge as Let's Encrypt would.
func (n *internet) startAuthority(t *testing.T, lifetime time.Duration) {
	t.Setenv("PEBBLE_VA_NOSLEEP", "1")
	t.Setenv("PEBBLE_WFE_NONCEREJECT", "0")

	quiet, store := log.New(io.Discard, "", 0), db.NewMemoryStore()
	profiles := map[string]ca.Profile{"default": {ValidityPeriod: uint64(lifetime.Seconds())}}
	issuer := ca.New(quiet, store, "", "ecdsa", 0, 1, profiles)
	checker := va.New(quiet, 80, 443, false, "", store)
	front := wfe.New(quiet, store, checker, issuer, []string{"pebble.example"}, false, false, 0, 0)

	server := httptest.NewTLSServer(front.Handler())
	t.Cleanup(server.Close)
	n.authority = "acme-directory=" + server.URL + wfe.DirectoryPath

	own := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	n.roots = filepath.Join(t.TempDir(), "roots.pem")
	require.NoError(t, os.WriteFile(n.roots, append(own, issuer.GetRootCert(0).PEM()...), 0o600))
	t.Setenv("SSL_CERT_FILE", n.roots)
}
