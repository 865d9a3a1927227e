package control

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/reach/lan"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
)

var sharingRoutes = []Route{
	uses(api.GetSharing, listenersOf, getSharing),
	uses(api.Share, listenersOf, share),
	always(api.ChooseReach, request.chooseReach),
	uses(api.GetSecureAddresses, secureAddressesOf, getSecureAddresses),
}

// listeners is where the relay can be reached.
type listeners struct {
	lan    *lan.Sharer
	port   uint16
	wide   bool // the setting listen lets others connect
	secure api.SecureAddresses
}

func listenersOf(c *call, relay *daemon.Instance) listeners {
	return listeners{relay.LAN, relay.Port(), relay.ListensWidely(), secureAddressesOf(c, relay)}
}

func (l listeners) describe(c *call, state lan.State) api.Sharing {
	audience := api.ThisComputer
	switch {
	case l.secure != api.SecureAddresses{}:
		audience = api.Anywhere
	case state.Shared || l.wide:
		audience = api.ThisNetwork
	}

	return api.Sharing{
		State:           state,
		SecureAddresses: l.secure,
		Reach:           audience,
		TailnetOnly:     config.TailnetOnly.Get(c.config),
		Everywhere:      config.LAN.Get(c.config),
		ListensWidely:   l.wide,
		Encrypted:       config.TLSCert.Get(c.config) != "",
		KeepAwake:       config.KeepAwake.Get(c.config),
		Port:            l.port,
		URL:             c.address().HTTP(),
	}
}

func getSharing(c *call, l listeners, _ api.None) (api.Sharing, error) {
	return l.describe(c, l.lan.Refresh()), nil
}

func share(c *call, l listeners, in api.ShareAnswer) (api.Sharing, error) {
	if config.LAN.Get(c.config) && !in.Shared {
		text := "the setting lan shares on every network: turn that off first"
		if pin := config.LAN.PinnedBy(c.config); pin != "" {
			text = pin + " shares on every network: start Skep without it"
		}
		return api.Sharing{}, refuse(http.StatusConflict, "%s", text)
	}

	ids, err := l.lan.Answer(strings.TrimSpace(in.Network), in.Shared)
	if err != nil {
		return api.Sharing{}, refuseNoNetwork(err)
	}

	err = c.write(func(tx *ingest.Tx) error {
		for _, id := range ids {
			tx.Audit("sharing_changed", id, audit.Fields{To: strconv.FormatBool(in.Shared)})
		}
		return nil
	})

	return l.describe(c, l.lan.State()), err
}

func refuseNoNetwork(err error) error {
	if errors.Is(err, lan.ErrNoNetwork) {
		return refuse(http.StatusConflict, "%v", err)
	}

	return err
}

const openToInternet = "the relay is open, so anyone on the internet could read and write. Make it private first, or "

var (
	errOpenToFunnel = refuse(http.StatusConflict, openToInternet+`go ahead with "skep share anywhere --yes"`)
	errOpenToDomain = refuse(http.StatusConflict, openToInternet+"start Skep with --domain and --open")
)

func secureAddressesOf(_ *call, relay *daemon.Instance) api.SecureAddresses {
	return api.SecureAddresses{Tailscale: relay.Tailscale.State(), Domain: relay.Domain.State()}
}

func getSecureAddresses(_ *call, addresses api.SecureAddresses, _ api.None) (api.SecureAddresses, error) {
	return addresses, nil
}

func (r request) chooseReach(in api.ReachChoice) (api.Sharing, error) {
	changes, err := r.planReach(in)
	if err != nil {
		return api.Sharing{}, err
	}

	if len(changes) > 0 {
		if err := r.configure(changes); err != nil {
			return api.Sharing{}, err
		}
	}

	return withRelay(r, func(c *call, relay *daemon.Instance) (api.Sharing, error) {
		l := listenersOf(c, relay)
		switch in.Reach {
		case api.ThisComputer:
			return stopSharing(c, l)
		case api.ThisNetwork:
			return share(c, l, api.ShareAnswer{Network: in.Network, Shared: true})
		}

		var err error
		if _, turnedOn := changes[config.Anywhere.Name]; turnedOn && !in.TailnetOnly {
			err = forgetPreferred(c, relay)
		}

		return l.describe(c, l.lan.State()), err
	})
}

// planReach returns the changes of settings that a choice needs. It refuses a choice that
// would fail halfway, when the addresses are gone already.
func (r request) planReach(in api.ReachChoice) (map[string]string, error) {
	changes, err := settingsFor(in, r.daemon.Settings())
	if err != nil {
		return nil, err
	}
	if in.Reach == api.Anywhere {
		return changes, nil
	}

	return withRelay(r, func(_ *call, relay *daemon.Instance) (map[string]string, error) {
		if in.Reach == api.ThisNetwork {
			return changes, refuseNoNetwork(relay.LAN.CheckShare(strings.TrimSpace(in.Network)))
		}
		if relay.ListensWidely() {
			return nil, refuse(http.StatusConflict, "the setting listen lets other computers connect: change that")
		}

		return changes, nil
	})
}

// settingsFor returns the changes that a choice needs.
func settingsFor(in api.ReachChoice, cfg *config.Config) (map[string]string, error) {
	changes := map[string]string{}
	turn := func(setting *settings.Setting[bool], on bool) {
		if setting.Get(cfg) != on {
			changes[setting.Name] = settings.Text(on)
		}
	}

	switch in.Reach {
	case api.Anywhere:
		turn(config.Anywhere, true)
		turn(config.TailnetOnly, in.TailnetOnly)
		if in.EvenIfOpen {
			return changes, nil
		}

		return changes, checkNotOpenToInternet(cfg, changes)

	case api.ThisComputer:
		turn(config.LAN, false)
	case api.ThisNetwork:
	default:
		return nil, refuse(http.StatusBadRequest, "reach is computer, network or anywhere, not %q", in.Reach)
	}

	turn(config.Anywhere, false)
	if config.Domain.Get(cfg) != "" {
		changes[config.Domain.Name] = ""
	}

	return changes, nil
}

// checkNotOpenToInternet refuses changes that put an open relay on the internet.
func checkNotOpenToInternet(cfg *config.Config, changes map[string]string) error {
	next, err := cfg.With(changes)
	if err != nil {
		return nil //nolint:nilerr // Configure names what is wrong with them.
	}

	switch {
	case !settings.Open.Get(next) || throughFunnel(cfg) || config.Domain.Get(cfg) != "":
		return nil
	case throughFunnel(next):
		return errOpenToFunnel
	case config.Domain.Get(next) != "":
		return errOpenToDomain
	}

	return nil
}

func throughFunnel(cfg *config.Config) bool {
	return config.Anywhere.Get(cfg) && !config.TailnetOnly.Get(cfg)
}

// stopSharing says no for each present network, if the relay is shared on any or Skep is asking.
func stopSharing(c *call, l listeners) (api.Sharing, error) {
	state := l.lan.Refresh()
	if !state.Shared && !state.Asking {
		return l.describe(c, state), nil
	}

	return share(c, l, api.ShareAnswer{})
}

// forgetPreferred lets the secure address take the place of one that was chosen for links.
func forgetPreferred(c *call, relay *daemon.Instance) error {
	if relay.Directory.Get(community.First).Preferred == "" {
		return nil
	}

	first := newCall(c.ctx, relay, relay.Directory.Get(community.First))

	return first.write(func(tx *ingest.Tx) error {
		return tx.EditCommunity(func(edited *community.Community) error {
			edited.Preferred = ""
			return nil
		})
	})
}
