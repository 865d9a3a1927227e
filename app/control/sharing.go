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
