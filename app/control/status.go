package control

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/version"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

var statusRoutes = []Route{always(api.GetStatus, request.status)}

// Status answers api.GetStatus.
func Status(d *daemon.Daemon, r *http.Request) (api.Status, error) {
	return newRequest(d, r).status(nil)
}

func (r request) status(api.None) (api.Status, error) {
	d, cfg := r.daemon, r.daemon.Settings()
	status := api.Status{
		State: api.Stopped, Version: version.String(), DataDir: d.Dir, Name: "Skep",
		Open: settings.Open.Get(cfg), AgentsViaOwner: settings.AgentsViaOwner.Get(cfg),
		Allowlist: settings.Allowlist.Get(cfg), AccessKnown: d.CheckSettings() == nil,
		Listen: []string{}, Notices: append([]string{}, cfg.Notices()...),
	}
	status.WhoGetsIn = doctor.WhoGetsIn(status.Open, status.AgentsViaOwner, status.Allowlist)

	if record, err := keychain.ReadRecord(d.Dir); err == nil {
		status.KeyStore, status.KeyLocation = record.Store, record.Location(d.Dir)
		status.RelayPubkey, status.HostPubkey = record.RelayPubkey, record.HostPubkey
	}

	_, err := withRelay(r, func(c *call, relay *daemon.Instance) (api.None, error) {
		return nil, addRelayStatus(c, relay, &status)
	})
	if !errors.Is(err, daemon.ErrNotRunning) {
		return status, err
	}

	status.Problem = d.Problem()
	if status.Problem == nil {
		status.State = api.Starting
	}

	return status, nil
}

// addRelayStatus adds what only an open relay knows.
func addRelayStatus(c *call, relay *daemon.Instance, s *api.Status) error {
	if !relay.Offline() {
		s.State, s.StartedAt = api.Running, relay.StartedAt.Unix()
		s.Listen, s.MetricsURL = relay.Listening, relay.MetricsURL
		s.Shared, s.NewNetwork = relay.Shared(), relay.LAN.State().Asking
	}

	s.HostPubkey = c.hostKey // on PostgreSQL it may be another data folder's
	s.SetupDone, s.Name = c.community.Name != "", cmp.Or(c.community.Name, s.Name)
	s.URL, s.HTTPURL = c.address().WS(), c.address().HTTP()
	s.Connections = len(relay.Hub.Sessions(c.community.ID))

	totals, err := read(c, func(tx store.Tx) (member.Totals, error) { return tx.Members.Totals() })
	s.Members, s.OwnerPubkey, s.OwnerNpub = totals.Members, totals.Owner, protocol.Npub(totals.Owner)
	return err
}
