package daemon_test

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/porttest"
)

// The first server is the recipe in docs/sharing.md. The second forgets to pass Host on.
const nginxConf = `
daemon off; master_process off; pid nginx.pid; events {}
http {
	access_log off;
	client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
	ssl_certificate tls.pem; ssl_certificate_key tls.pem;
	server {
		listen %[1]s ssl;
		location / {
			proxy_pass http://%[2]s;
			proxy_http_version 1.1;
			proxy_set_header Host $http_host;
			proxy_set_header X-Forwarded-Host $http_host;
			proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
			proxy_set_header Upgrade $http_upgrade;
			proxy_set_header Connection $http_connection;
			proxy_request_buffering off;
			client_max_body_size 0;
		}
	}
	server {
		listen %[1]s ssl;
		server_name careless.example.com;
		location / {
			proxy_pass http://%[2]s;
			proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
		}
	}
}`

// startNginx ends TLS for example.com in front of inner, and returns its own address and
// a transport that trusts its certificate.
func startNginx(t *testing.T, inner string) (string, *http.Transport) {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	dir, outer := t.TempDir(), porttest.FreeAddress(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "tls.pem"), append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, nginxConf, outer, inner), 0o600))
	nginx := exec.Command(apptest.Program(t, "nginx"), "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = t.Output()
	apptest.Background(t, nginx)
	porttest.AwaitListener(t, outer)
	return outer, lender.Client().Transport.(*http.Transport)
}

// forger adds forwarding headers of its own to every request.
type forger struct{ http.RoundTripper }

func (f forger) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("X-Forwarded-For", "192.0.2.1")
	r.Header.Set("X-Forwarded-Proto", "http")
	if r.Host != "careless.example.com" {
		r.Header.Set("X-Forwarded-Host", "localhost")
	}
	return f.RoundTripper.RoundTrip(r)
}

func TestBehindNginx(t *testing.T) {
	const visitor = "127.0.0.2" // on loopback, but not the proxy
	owner, guest := protocol.NewSigner(), protocol.NewSigner()
	s := apptest.Start(t, "public-url=https://example.com", "trusted-proxies=127.0.0.1", "owner="+owner.Public()).Wire()
	inner := s.Host
	target, transport := startNginx(t, inner)
	transport.DisableKeepAlives = true
	transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(visitor)}}).DialContext(ctx, network, target)
	}
	s.HTTP.Transport, s.Host, s.Secure, s.Owner = forger{transport}, "example.com", true, owner

	minted := s.Post(owner, "/api/invites", F{})
	code := minted.Get("code").Str
	require.Equal(t, "https://example.com/invite/"+code, minted.Get("url").Str)
	require.Equal(t, "example.com", s.Claim(guest, code).Get("host").Str)
	note := s.Connect(guest).Publish(1, "through the proxy")
	require.Equal(t, []string{note.ID}, IDs(s.Query(owner, F{"kinds": L{1}})))

	for _, url := range []string{"ws://example.com", "ws://" + inner, "ws://localhost"} {
		client := s.Dial()
		answer := s.Sign(guest, auth.Answer(client.Challenge, url))
		client.Send("AUTH", answer)
		require.Equal(t, Rejected("auth-required: verification failed"), client.OK(answer.ID), url)
	}
	careless := s.At("careless.example.com")
	mismatch := careless.Post(owner, "/query", L{})
	require.Contains(t, mismatch.Body, "expected `https://example.com/query`")
	for _, resp := range []Response{
		mismatch, careless.Get(nil, "/info"), careless.Get(nil, "/invite/"+code), s.Get(nil, "/invite/"+code),
		s.Get(nil, "/chat/"),
	} {
		require.NotContains(t, fmt.Sprint(resp), "127.0.0.1")
		require.NotContains(t, fmt.Sprint(resp), "localhost")
	}

	// Round the proxy, the same headers change nothing either.
	target, s.Host, s.Secure = inner, "unknown.example.com", false
	require.Equal(t, http.StatusNotFound, s.Post(owner, "/query", L{}).Status)
	require.Subset(t, s.Causes(), []protocol.Cause{protocol.CauseWrongURL, protocol.CauseUnknownHost})
	for _, entry := range s.DoorLog.Entries() {
		require.Equal(t, visitor, entry.Address)
	}
}
