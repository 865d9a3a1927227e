// Package community says which community a request is for. Each community is a
// separate relay in all but process: it has its own roster, channels and events.
package community

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skep-relay/skep/relay/protocol"
)

// ID is a community's key in storage. Clients only ever see its PublicID.
type ID int64

// First is the community that a new relay starts with. It alone answers to the
// names of this computer.
const First ID = 1

// Community is a community's own record. One from a Directory is shared: change
// a copy from the Store instead.
type Community struct {
	ID        ID
	UUID      string // never changes: the audit chain, the files' folder and the .local name rest on it
	GivenID   string // the id that it had on another relay, or ""
	Name      string
	Icon      string
	Hosts     []Address // added by the operator, oldest first
	Preferred string    // the host that the operator chose for links, or ""
}

// PublicID returns the id that clients, the operator and v1 invite codes know it by.
func (c *Community) PublicID() string { return cmp.Or(c.GivenID, c.UUID) }

// Store keeps communities.
type Store interface {
	// All returns every community, oldest first.
	All() ([]Community, error)
	// Create adds a community with no name or host, and returns its ID.
	Create(uuid string) (ID, error)
	// Get returns the community that the store is bound to.
	Get() (Community, error)
	// Put saves its given id, name, icon, hosts and preferred host.
	Put(c Community) error
	// Delete removes another community, with all that the database holds of it.
	Delete(id ID) error
}

const (
	maxName        = 100
	maxIconURL     = 2048
	maxIconDataURL = 96 << 10
)

// CheckDeletable refuses the first community, which this computer's addresses lead to.
func (c *Community) CheckDeletable() error {
	if c.ID == First {
		return protocol.Refuse(http.StatusConflict,
			"the first community cannot be deleted: this computer's own addresses lead to it")
	}
	return nil
}

// Rename sets the name, without outer spaces.
func (c *Community) Rename(name string) error {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return protocol.Refuse(http.StatusBadRequest, "a community's name is one line of 1 to %d characters", maxName)
	}
	c.Name = name
	return nil
}

// SetIcon sets the icon to an http(s) or data:image URL, or clears it.
func (c *Community) SetIcon(icon string) error {
	isData := strings.HasPrefix(icon, "data:image/")
	switch {
	case icon == "":
	case strings.ContainsFunc(icon, func(r rune) bool { return unicode.IsControl(r) || unicode.IsSpace(r) }):
		return protocol.Invalid("icon contains invalid characters")
	case isData && len(icon) > maxIconDataURL:
		return protocol.Invalid("icon data URL too long: %d bytes (max %d)", len(icon), maxIconDataURL)
	case isData:
	case !strings.HasPrefix(icon, "https://") && !strings.HasPrefix(icon, "http://"):
		return protocol.Invalid("icon must be an http(s) URL or data:image/* URL")
	case len(icon) > maxIconURL:
		return protocol.Invalid("icon URL too long: %d bytes (max %d)", len(icon), maxIconURL)
	}
	c.Icon = icon
	return nil
}

// AddHost adds an address, or changes the scheme of one that is there.
func (c *Community) AddHost(address Address) {
	if i := c.hostIndex(address.Host); i >= 0 {
		c.Hosts[i] = address
		return
	}
	c.Hosts = append(c.Hosts, address)
}

// RemoveHost removes an address that the operator added.
func (c *Community) RemoveHost(host string) error {
	i := c.hostIndex(host)
	if i < 0 {
		return protocol.Refuse(http.StatusNotFound, "%s is not an address that was added to this community", host)
	}
	if c.ID != First && len(c.Hosts) == 1 {
		return protocol.Refuse(http.StatusConflict, "%s is this community's only address: add another first", host)
	}
	c.Hosts = slices.Delete(c.Hosts, i, i+1)
	if c.Preferred == host {
		c.Preferred = ""
	}
	return nil
}

// HasHost reports whether the operator added that host.
func (c *Community) HasHost(host string) bool { return c.hostIndex(host) >= 0 }

func (c *Community) hostIndex(host string) int {
	return slices.IndexFunc(c.Hosts, func(a Address) bool { return a.Host == host })
}

// Update changes the store's community. It refuses an id or a host that is another's.
func Update(store Store, change func(*Community) error) error {
	c, err := store.Get()
	if err != nil {
		return err
	}

	if err := change(&c); err != nil {
		return err
	}
	all, err := store.All()
	if err != nil {
		return err
	}

	for _, other := range all {
		if other.ID != c.ID && other.PublicID() == c.PublicID() {
			return protocol.Refuse(http.StatusConflict,
				"%s is already the id of the community %q", c.PublicID(), other.Name)
		}
	}

	for _, address := range c.Hosts {
		if c.ID != First && address.IsLoopback() {
			return protocol.Refuse(http.StatusConflict,
				"%s belongs to the first community: try a name like team.localhost", address.Host)
		}
		for _, other := range all {
			if other.ID != c.ID && other.HasHost(address.Host) {
				return protocol.Refuse(http.StatusConflict,
					"%s already belongs to the community %q", address.Host, other.Name)
			}
		}
	}
	return store.Put(c)
}
