package control

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
)

func sessionsOf(c *call, relay *daemon.Instance) []*hub.Session {
	return relay.Hub.Sessions(c.community.ID)
}

func foreseeRemoveHost(c *call, sessions []*hub.Session, in api.ByHost) ([]string, error) {
	address, err := community.ParseAddress(in.Host)
	if err != nil {
		return nil, invalid(err)
	}

	return dependentsOf(c, sessions, address.Host)
}

// dependentsOf says what would stop working without an address.
func dependentsOf(c *call, sessions []*hub.Session, host string) ([]string, error) {
	return read(c, func(tx store.Tx) (said []string, _ error) {
		if c.address().Host == host {
			said = append(said, "It is the preferred address, so new links will name another.")
		}

		names, err := connectedAt(tx, sessions, host)
		if err != nil {
			return nil, err
		}
		if len(names) > 0 {
			said = append(said, "Connected through it now: "+firstFew(names)+".")
		}

		invites, err := openInvitesAt(c, tx, host)
		if err != nil {
			return nil, err
		}
		if len(invites) > 0 {
			said = append(said, counted(len(invites), "open invite")+" will stop: "+firstFew(invites)+".")
		}

		files, err := countFilesAt(tx, host)
		if err != nil {
			return nil, err
		}
		if files > 0 {
			said = append(said, "The files of "+counted(files, "message")+" will show only in Skep's own chat.")
		}

		return append(said,
			"Apps, agents, git remotes and webhook callers that were given this address need another.",
			"A browser that has not moved its key from there needs a rejoin link.",
		), nil
	})
}

// connectedAt names the members who use a host now, on this replica.
func connectedAt(tx store.Tx, sessions []*hub.Session, host string) ([]string, error) {
	var keys []string
	for _, session := range sessions {
		if session.Client().Host() == host {
			keys = append(keys, session.Pass().Key)
		}
	}
	slices.Sort(keys)

	return collect(slices.Compact(keys), func(key string) (string, error) {
		who, err := person(tx, key)
		return cmp.Or(who.Name, who.Npub), err
	})
}

// openInvitesAt names the open invites whose links have that host, as their maker would know them.
func openInvitesAt(c *call, tx store.Tx, host string) (names []string, _ error) {
	invites, err := tx.Invites.All()
	if err != nil {
		return nil, err
	}

	for _, i := range invites {
		address, _ := community.ParseAddress(i.Address) // one that cannot be read names no host
		if address.Host != host || i.State(c.now) != invite.Open {
			continue
		}

		name := "one made " + minute(i.CreatedAt)
		if i.Label != "" {
			name = strconv.Quote(i.Label)
		}
		names = append(names, name)
	}

	return names, nil
}

func firstFew(names []string) string {
	const most = 8
	if len(names) <= most {
		return strings.Join(names, ", ")
	}

	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// countFilesAt counts the events that show a file by a link to that host.
func countFilesAt(tx store.Tx, host string) (int, error) {
	ids, err := tx.Files.Linking()
	if err != nil {
		return 0, err
	}

	count, link := 0, []byte("://"+host+"/media/")
	for _, id := range ids {
		raw, err := tx.Events.Raw(id)
		if err != nil {
			return 0, err
		}
		if bytes.Contains(raw, link) {
			count++
		}
	}
	return count, nil
}
