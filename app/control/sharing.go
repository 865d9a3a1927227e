package control

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/reach/lan"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/core/ingest"
)

var sharingRoutes = []route{
	{"GET /sharing", showSharing},
	{"PUT /sharing", withBody(share)},
	{"POST /sharing/test", withBody(testAddress)},
}

// Sharing is where the relay is shared or, while it is stopped, where it will be.
type Sharing struct {
	lan.State
	// Everywhere is the setting lan, which outranks the answer for each network.
	Everywhere bool `json:"everywhere"`
	// ListensWidely means that the setting listen lets others connect, shared or not.
	ListensWidely bool `json:"listens_widely"`
	// Encrypted means that the relay serves TLS itself.
	Encrypted bool   `json:"encrypted"`
	KeepAwake bool   `json:"keep_awake"`
	Port      uint16 `json:"port"`
	// URL is the community's preferred address.
	URL string `json:"url"`
}

// ShareAnswer says whether to share on a network.
type ShareAnswer struct {
	// Network is an interface or a network's ID, or "" for this network.
	Network string `json:"network"`
	Shared  bool   `json:"shared"`
}

// Sharing looks at the computer's networks, and says on which the relay is shared.
func (c *Client) Sharing(ctx context.Context) (Sharing, error) {
	return request[Sharing](ctx, c, http.MethodGet, "/sharing", nil)
}

func showSharing(c *call) (any, error) { return c.sharing(c.LAN.Refresh()), nil }

func (c *call) sharing(state lan.State) Sharing {
	cfg := c.Config()
	return Sharing{
		State: state, Everywhere: config.LAN.Get(cfg), ListensWidely: c.ListensWidely(), Encrypted: config.TLSCert.Get(cfg) != "",
		KeepAwake: config.KeepAwake.Get(cfg), Port: c.Port(), URL: c.address().HTTP(),
	}
}

// Share turns sharing on or off for a network, now and whenever the computer is back on it.
func (c *Client) Share(ctx context.Context, answer ShareAnswer) (Sharing, error) {
	return request[Sharing](ctx, c, http.MethodPut, "/sharing", answer)
}

func share(c *call, in ShareAnswer) (any, error) {
	if cfg := c.Config(); config.LAN.Get(cfg) && !in.Shared {
		if pin := config.LAN.PinnedBy(cfg); pin != "" {
			return nil, refuse(http.StatusConflict, "%s shares on every network: start Skep without it", pin)
		}
		return nil, refuse(http.StatusConflict, "the setting lan shares on every network: turn that off first")
	}
	ids, err := c.LAN.Answer(strings.TrimSpace(in.Network), in.Shared)
	if errors.Is(err, lan.ErrNoNetwork) {
		return nil, refuse(http.StatusConflict, "%v", err)
	} else if err != nil {
		return nil, err
	}
	return c.write(func(tx *ingest.Tx) (any, error) {
		for _, id := range ids {
			tx.Audit("sharing_changed", id, audit.Fields{To: strconv.FormatBool(in.Shared)})
		}
		return c.sharing(c.LAN.State()), nil
	})
}
