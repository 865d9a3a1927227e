package daemon_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
)

// selfSigned returns a certificate for localhost and its key, in PEM.
func selfSigned(t *testing.T) (cert, key []byte) {
	t.Helper()
	public, secret, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	template := &x509.Certificate{DNSNames: []string{"localhost"}, NotAfter: time.Now().Add(time.Hour)}
	cert, err = x509.CreateCertificate(rand.Reader, template, template, public, secret)
	require.NoError(t, err)
	key, err = x509.MarshalPKCS8PrivateKey(secret)
	require.NoError(t, err)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE",
		Bytes: cert}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
}

func TestRenewedCertificateIsPickedUp(t *testing.T) {
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	oldCert, oldKey := selfSigned(t)
	require.NoError(t, os.WriteFile(certFile, oldCert, 0o600))
	require.NoError(t, os.WriteFile(keyFile, oldKey, 0o600))
	skep := apptest.Start(t)
	require.NoError(t,
		api.ChangeSettings.Do(t.Context(), skep, map[string]any{"tls-cert": certFile, "tls-key": keyFile}))
	require.NoError(t, skep.Restart())
	require.True(t, strings.HasPrefix(skep.URL, "wss://"), skep.URL)

	serves := func(cert []byte) bool {
		skep.Clock.Advance(time.Second)
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(cert)
		conn, err := tls.Dial("tcp", skep.Addr, &tls.Config{RootCAs: roots, ServerName: "localhost"})
		if err != nil {
			return false
		}
		return conn.Close() == nil
	}
	newCert, newKey := selfSigned(t)
	require.NoError(t, os.WriteFile(certFile, newCert, 0o600))
	require.True(t, serves(oldCert), "halfway through a renewal")
	require.NoError(t, os.WriteFile(keyFile, newKey, 0o600))
	require.True(t, serves(newCert))
	require.False(t, serves(oldCert))
}
