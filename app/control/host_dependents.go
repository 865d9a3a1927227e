package control

import (
	"bytes"
	"cmp"
	"slices"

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

func listHostDependents(c *call, sessions []*hub.Session, in api.ByHost) (api.HostDependents, error) {
	address, err := community.ParseAddress(in.Host)
	if err != nil {
		return api.HostDependents{}, invalid(err)
	}

	var keys []string
	for _, session := range sessions {
		if session.Client().Host() == address.Host {
			keys = append(keys, session.Pass().Key)
		}
	}
	slices.Sort(keys)

	return read(c, func(tx store.Tx) (d api.HostDependents, err error) {
		d.Preferred = c.address().Host == address.Host

		d.Connected, err = collect(slices.Compact(keys), func(key string) (api.Person, error) { return person(tx, key) })
		if err != nil {
			return d, err
		}

		if d.Invites, err = openInvitesAt(c, tx, address.Host); err != nil {
			return d, err
		}

		d.Files, err = countFilesAt(tx, address.Host)
		return d, err
	})
}

func openInvitesAt(c *call, tx store.Tx, host string) ([]string, error) {
	invites, err := tx.Invites.All()
	if err != nil {
		return nil, err
	}

	labels := []string{}
	for _, i := range invites {
		address, _ := community.ParseAddress(i.Address) // one that cannot be read names no host
		if address.Host == host && i.State(c.now) == invite.Open {
			labels = append(labels, cmp.Or(i.Label, i.ID))
		}
	}
	return labels, nil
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
