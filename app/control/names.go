package control

import (
	"net/http"
	"strings"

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

// findGrantee is findKey for a call that gives the key something. It refuses a name, since an impostor can
// take that of someone who is absent, and would be its only holder.
func findGrantee(c *call, tx store.Tx, typed string) (string, error) {
	key, err := findKey(c, tx, typed)
	if err != nil {
		return "", err
	}
	if profile.IsChosenName(typed) {
		const text = "anyone can take any name, so this needs a key. %s has that name: check whose key that is"
		return "", refuse(http.StatusBadRequest, text, protocol.Npub(key))
	}
	return key, nil
}

// takesNames reports whether an endpoint gives its {key} nothing new: it reads, takes away, or ends a
// restriction under which the key could not change its name.
func (route Route) takesNames() bool {
	path := strings.TrimPrefix(route.Path, api.ConsequencesPrefix)
	return route.Method == http.MethodGet || route.Method == http.MethodDelete ||
		path == api.SetPaused.Path || path == api.EraseMember.Path
}

// resolveKey gives handlers the path's {key} in hex, however it was typed.
func (route Route) resolveKey(r request, raw *http.Request) error {
	typed := raw.PathValue("key")
	if typed == "" {
		return nil
	}

	find := findGrantee
	if route.takesNames() {
		find = findKey
	}

	key, err := protocol.ParseKey(typed)
	if err != nil {
		key, err = withRelay(r, func(c *call, _ *daemon.Instance) (string, error) {
			return read(c, func(tx store.Tx) (string, error) { return find(c, tx, typed) })
		})
	}

	raw.SetPathValue("key", key)
	return err
}

func findPerson(_ *call, tx store.Tx, in api.ByKey) (api.Person, error) { return person(tx, in.Key) }
