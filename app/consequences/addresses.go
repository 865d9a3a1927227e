package consequences

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/profile"
)

// OfSettings says which addresses some changes of settings would end, and what depends on each.
func OfSettings(ctx context.Context, d *daemon.Daemon, changes map[string]string) ([]string, error) {
	said := []string{}
	if !d.Running() { // Settings can be changed all the same, to mend that.
		return said, nil
	}

	next, err := d.Settings().With(changes)
	if err != nil {
		return said, nil //nolint:nilerr // The change itself names what is wrong with them.
	}

	err = d.Use(func(relay *daemon.Instance) error {
		first := New(ctx, relay, relay.Directory.Get(community.First))
		for _, address := range lostAddresses(relay, next) {
			dependents, err := first.OfLostAddress(address.Host)
			if err != nil {
				return err
			}

			said = append(said, address.HTTP()+" will stop answering.")
			said = append(said, dependents...)
		}
		return nil
	})

	return said, err
}

// lostAddresses returns those that follow from the relay's settings, and not from next.
func lostAddresses(relay *daemon.Instance, next *config.Config) (lost []community.Address) {
	lose := func(url string) {
		if address, err := community.ParseAddress(url); err == nil { // It may never have had one.
			lost = append(lost, address)
		}
	}

	now := relay.Config()
	if relay.Domain != nil && config.Domain.Get(next) != config.Domain.Get(now) {
		lose(relay.Domain.State().URL)
	}
	if relay.Tailscale != nil && !config.Anywhere.Get(next) {
		lose(relay.Tailscale.State().URL)
	}
	if url := config.PublicURL.Get(now); url != config.PublicURL.Get(next) {
		lose(url)
	}

	return lost
}

// OfLostAddress says what would stop working without an address.
func (p Preview) OfLostAddress(host string) ([]string, error) {
	return p.read(func(tx store.Tx) (said []string, _ error) {
		if p.relay.Directory.Preferred(p.community.ID).Host == host {
			said = append(said, "It is the preferred address, so new links will name another.")
		}

		names, err := connectedAt(tx, p.relay.Hub.Sessions(p.community.ID), host)
		if err != nil {
			return nil, err
		}
		if len(names) > 0 {
			said = append(said, "Connected through it now: "+firstFew(names)+".")
		}

		invites, err := p.openInvitesAt(tx, host)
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
func connectedAt(tx store.Tx, sessions []*hub.Session, host string) (names []string, _ error) {
	var keys []string
	for _, session := range sessions {
		if session.Client().Host() == host {
			keys = append(keys, session.Pass().Key)
		}
	}
	slices.Sort(keys)

	for _, key := range slices.Compact(keys) {
		who, err := profile.PersonOf(tx.Events, key)
		if err != nil {
			return nil, err
		}
		names = append(names, cmp.Or(who.Name, who.Npub))
	}
	return names, nil
}

// openInvitesAt names the open invites whose links have that host, as their maker would know them.
func (p Preview) openInvitesAt(tx store.Tx, host string) (names []string, _ error) {
	invites, err := tx.Invites.All()
	if err != nil {
		return nil, err
	}

	for _, i := range invites {
		address, _ := community.ParseAddress(i.Address) // one that cannot be read names no host
		if address.Host != host || i.State(p.relay.Clock.Now()) != invite.Open {
			continue
		}

		name := "one made " + daemon.Minute(i.CreatedAt)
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
