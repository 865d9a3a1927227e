package control

import (
	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
)

func (r request) foreseeReach(in api.ReachChoice) ([]string, error) {
	changes, err := r.planReach(in)
	if err != nil {
		return nil, err
	}

	return r.foreseeLostAddresses(changes)
}

func (r request) foreseeSettings(in map[string]any) ([]string, error) {
	changes := map[string]string{}
	for name, value := range in {
		changes[name] = SettingText(value)
	}

	return r.foreseeLostAddresses(changes)
}

// foreseeLostAddresses says which addresses some changes of settings would end, and what depends on each.
func (r request) foreseeLostAddresses(changes map[string]string) ([]string, error) {
	said := []string{}
	if !r.daemon.Running() { // Settings can be changed all the same, to mend that.
		return said, nil
	}

	next, err := r.daemon.Settings().With(changes)
	if err != nil {
		return said, nil //nolint:nilerr // The change itself names what is wrong with them.
	}

	err = r.daemon.Use(func(relay *daemon.Instance) error {
		first := newCall(r.ctx, relay, relay.Directory.Get(community.First))
		for _, address := range lostAddresses(relay, next) {
			dependents, err := dependentsOf(first, sessionsOf(first, relay), address.Host)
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
