package control

import (
	"net/http"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
)

func (s *Server) foreseeReach(r *http.Request, in api.ReachChoice) ([]string, error) {
	changes, err := s.planReach(r, in)
	if err != nil {
		return nil, err
	}

	return s.foreseeLostAddresses(r, changes)
}

func (s *Server) foreseeSettings(r *http.Request, in map[string]any) ([]string, error) {
	changes := map[string]string{}
	for name, value := range in {
		changes[name] = SettingText(value)
	}

	return s.foreseeLostAddresses(r, changes)
}

// foreseeLostAddresses says which addresses some changes of settings would end, and what depends on each.
func (s *Server) foreseeLostAddresses(r *http.Request, changes map[string]string) ([]string, error) {
	said := []string{}
	if !s.daemon.Running() { // Settings can be changed all the same, to mend that.
		return said, nil
	}

	next, err := s.daemon.Settings().With(changes)
	if err != nil {
		return said, nil //nolint:nilerr // The change itself names what is wrong with them.
	}

	err = s.daemon.Use(func(relay *daemon.Instance) error {
		first := newCall(r.Context(), relay, relay.Directory.Get(community.First))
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
