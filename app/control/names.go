package control

import (
	"net/http"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// findKey returns the key that an npub, hex digits or a name stands for.
func findKey(c *call, tx store.Tx, nameOrKey string) (string, error) {
	return profile.FindOrHost(tx.Events, tx.Members, c.hostKey, nameOrKey)
}

// resolveKey gives handlers the path's {key} in hex, however it was typed.
func (r request) resolveKey(raw *http.Request) error {
	typed := raw.PathValue("key")
	if typed == "" {
		return nil
	}

	key, err := protocol.ParseKey(typed)
	if err != nil {
		key, err = withRelay(r, func(c *call, _ *daemon.Instance) (string, error) {
			return read(c, func(tx store.Tx) (string, error) { return findKey(c, tx, typed) })
		})
	}

	raw.SetPathValue("key", key)
	return err
}

func findPerson(_ *call, tx store.Tx, in api.ByKey) (api.Person, error) { return person(tx, in.Key) }
