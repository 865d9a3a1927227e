package control

import (
	"net/http"
	"strings"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// thisComputer is what the operator knows the host key as.
const thisComputer = "This computer"

// findKey returns the key that an npub, hex digits or a name stands for. No member can take the
// host key's names from it.
func findKey(c *call, tx store.Tx, nameOrKey string) (string, error) {
	name := strings.TrimSpace(nameOrKey)
	if strings.EqualFold(name, thisComputer) || strings.EqualFold(name, "host") {
		return c.hostKey, nil
	}

	return profile.Find(tx.Events, tx.Members, nameOrKey)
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

// pickCommunity finds a community by its id, any of its addresses, or its name.
func pickCommunity(directory *community.Directory, choice string) (*community.Community, error) {
	var named []*community.Community
	for _, c := range directory.All() {
		if choice == "" || strings.EqualFold(choice, c.PublicID()) {
			return c, nil
		}
		if c.Name != "" && strings.EqualFold(strings.TrimSpace(choice), c.Name) {
			named = append(named, c)
		}
	}

	if address, err := community.ParseAddress(choice); err == nil {
		if site, ok := directory.Lookup(address.Host); ok {
			return site.Community, nil
		}
	}

	switch len(named) {
	case 0:
		return nil, refuse(http.StatusNotFound, `no community answers to %q; "skep community list" shows them`, choice)
	case 1:
		return named[0], nil
	}

	const text = `%d communities are named %q; give the address of one, from "skep community list"`
	return nil, refuse(http.StatusConflict, text, len(named), choice)
}
