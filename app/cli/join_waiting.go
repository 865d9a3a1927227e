package cli

import (
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
)

// waitingKey is the file that keeps a new key while its request waits, so that the same
// "skep join" comes back as the same guest. It is "" for a user who has no cache folder.
type waitingKey string

func waitingKeyFor(code, name string) waitingKey {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}

	id := hex.EncodeToString(invite.Hash(code + " " + name)[:8])
	return waitingKey(filepath.Join(cache, "skep", "waiting-"+id))
}

// loadOrNew returns the key that waits, or else a new one.
func (w waitingKey) loadOrNew() (*protocol.Signer, error) {
	secret, err := os.ReadFile(string(w))
	if err != nil { // if the folder is out of reach, save will say so
		return protocol.NewSigner(), nil //nolint:nilerr // no key waits
	}

	return protocol.ParseSecret(string(secret))
}

func (w waitingKey) save(key *protocol.Signer) error {
	if w == "" {
		return errors.New("this user has no cache folder to keep the new key in: set BUZZ_PRIVATE_KEY and ask again")
	}
	if err := os.MkdirAll(filepath.Dir(string(w)), 0o700); err != nil {
		return err
	}

	return datadir.WriteFile(string(w), []byte(key.Secret()))
}

func (w waitingKey) forget() {
	_ = os.Remove(string(w)) // most invites need no approval, and leave no file
}
