package keychain_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/relay/protocol"
)

// The record and the entries' names are those of format 1.
func TestKeysThatAReleasedSkepStoredAreFound(t *testing.T) {
	relay, host := protocol.NewSigner(), protocol.NewSigner()
	for relayEntry, former := range map[string]string{
		"relay":                       "",
		"relay-" + relay.Public()[:8]: fmt.Sprintf(`,"former_relay_pubkeys":[%q]`, protocol.NewSigner().Public()),
	} {
		dir := t.TempDir()
		record := fmt.Sprintf(`{"relay_pubkey":%q,"host_pubkey":%q,"store":"keychain","entry":"abc"%s}`,
			relay.Public(), host.Public(), former)
		require.NoError(t, os.WriteFile(filepath.Join(dir, "keys.json"), []byte(record), 0o600))
		stored := &vault{secrets: map[string]string{"abc/" + relayEntry: relay.Secret(), "abc/host": host.Secret()}}

		keys := mustOpen(t, dir, keychain.Options{Keychain: stored})

		require.Equal(t, relay.Public(), keys.Relay.Public())
		require.Equal(t, host.Public(), keys.Host.Public())
	}
}
