package community

import (
	"net/http"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

// Pick finds a community by its id, any of its addresses, or its name. With "" it is the first.
func (d *Directory) Pick(choice string) (*Community, error) {
	var named []*Community
	for _, c := range d.All() {
		if choice == "" || strings.EqualFold(choice, c.PublicID()) {
			return c, nil
		}
		if c.Name != "" && strings.EqualFold(strings.TrimSpace(choice), c.Name) {
			named = append(named, c)
		}
	}

	if address, err := ParseAddress(choice); err == nil {
		if site, ok := d.Lookup(address.Host); ok {
			return site.Community, nil
		}
	}

	switch len(named) {
	case 0:
		const text = `no community answers to %q; "skep community list" shows them`
		return nil, protocol.Refuse(http.StatusNotFound, text, choice)
	case 1:
		return named[0], nil
	}

	const text = `%d communities are named %q; give the address of one, from "skep community list"`
	return nil, protocol.Refuse(http.StatusConflict, text, len(named), choice)
}

// FreeAddress reads an address that no community but one may answer to.
func (d *Directory) FreeAddress(text string, but ID) (Address, error) {
	address, err := ParseAddress(text)
	if err != nil {
		return address, protocol.Refuse(http.StatusBadRequest, "%v", err)
	}

	switch site, known := d.Lookup(address.Host); {
	case known && site.ID != but:
		return address, protocol.Refuse(http.StatusConflict, "another community answers to %s already", address.Host)
	case known && !strings.Contains(text, "://"):
		return site.Address, nil // A bare host must not turn https into http.
	}

	return address, nil
}
