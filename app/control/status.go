package control

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/version"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

var statusRoutes = []Route{
	always(api.GetStatus, request.status),
	always(api.SetUp, request.setUp),
	always(api.MoveToKeychain, request.moveToKeychain),
}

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

	census, err := read(c, func(tx store.Tx) (member.Census, error) { return tx.Members.Census() })
	s.Members, s.OwnerPubkey, s.OwnerNpub = census.Members, census.Owner, protocol.Npub(census.Owner)
	return err
}

func (r request) setUp(in api.Setup) (api.Status, error) {
	_, err := withRelay(r, func(c *call, _ *daemon.Instance) (api.None, error) {
		name := cmp.Or(in.Name, c.community.Name, "Skep")
		return nil, c.write(func(tx *ingest.Tx) error { return setUpCommunity(c, tx, name, in.Owner) })
	})
	if err != nil {
		return api.Status{}, err
	}

	// A flag or variable may have answered this question already.
	if in.AgentsViaOwner != nil && settings.AgentsViaOwner.PinnedBy(r.daemon.Settings()) == "" {
		change := map[string]string{settings.AgentsViaOwner.Name: strconv.FormatBool(*in.AgentsViaOwner)}
		if err := r.configure(change); err != nil {
			return api.Status{}, err
		}
	}

	return r.status(nil)
}

// setUpCommunity makes a community ready for use: the first at its first run, and any
// other as it is added. The owner may be empty.
func setUpCommunity(c *call, tx *ingest.Tx, name, owner string) error {
	if err := tx.EditCommunity(func(edited *community.Community) error { return edited.Rename(name) }); err != nil {
		return err
	}
	if err := tx.General().Create(); err != nil {
		return err
	}
	if strings.TrimSpace(owner) == "" {
		return nil
	}

	key, err := protocol.ParseKey(owner)
	if err != nil {
		return invalid(err)
	}

	return setOwner(c, tx, key)
}

// setOwner refuses a change that the next start would undo.
func setOwner(c *call, tx *ingest.Tx, key string) error {
	if named := config.Owner.Get(c.config); tx.Community.ID == community.First && named != "" && named != key {
		source := cmp.Or(config.Owner.PinnedBy(c.config), `the setting "owner"`)
		return refuse(http.StatusConflict, "the owner cannot be changed here: %s names one", source)
	}

	return tx.SetOwner(key)
}

func (r request) moveToKeychain(api.None) (api.None, error) {
	return nil, r.daemon.MoveToKeychain(r.ctx)
}
