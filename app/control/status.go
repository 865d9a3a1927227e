package control

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/app/version"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
)

// State says whether the relay answers clients.
type State string

// The states.
const (
	Starting State = "starting"
	Running  State = "running"
	Stopped  State = "stopped"
)

// Status is what runs and who can reach it. What is in the database is left
// empty while a Problem stands in the way.
type Status struct {
	State     State          `json:"state"`
	Problem   *problem.Error `json:"problem"`
	SetupDone bool           `json:"setup_done"`
	Version   string         `json:"version"`

	DataDir     string         `json:"data_dir"`
	KeyStore    keychain.Store `json:"key_store"`
	KeyLocation string         `json:"key_location"`

	Name           string `json:"name"`
	Open           bool   `json:"open"`
	AgentsViaOwner bool   `json:"agents_via_owner"`

	URL        string   `json:"url"`
	HTTPURL    string   `json:"http_url"`
	MetricsURL string   `json:"metrics_url"`
	Listen     []string `json:"listen"`
	StartedAt  int64    `json:"started_at"`
	// Shared means that other computers can connect. NewNetwork means that they cannot
	// here until the operator says so.
	Shared     bool `json:"shared"`
	NewNetwork bool `json:"new_network"`

	RelayPubkey string `json:"relay_pubkey"`
	HostPubkey  string `json:"host_pubkey"`
	OwnerPubkey string `json:"owner_pubkey"`
	OwnerNpub   string `json:"owner_npub"`

	Members     int      `json:"members"`
	Connections int      `json:"connections"`
	Notices     []string `json:"notices"`
}

// Status returns the status of the relay and of the client's community.
func (c *Client) Status(ctx context.Context) (Status, error) {
	return request[Status](ctx, c, http.MethodGet, "/status", nil)
}

func (s *Server) status(r *http.Request) (any, error) {
	d, cfg := s.daemon, s.daemon.Settings()
	status := &Status{
		State: Stopped, Version: version.String(), DataDir: d.Dir, Name: "Skep",
		Open: config.Open.Get(cfg), AgentsViaOwner: config.AgentsViaOwner.Get(cfg),
		Listen: []string{}, Notices: append([]string{}, cfg.Notices()...),
	}
	if record, err := keychain.ReadRecord(d.Dir); err == nil {
		status.KeyStore, status.KeyLocation = record.Store, record.Location(d.Dir)
		status.RelayPubkey, status.HostPubkey = record.RelayPubkey, record.HostPubkey
	}
	_, err := s.withRelay(r, status.fill)
	if !errors.Is(err, daemon.ErrNotRunning) {
		return status, err
	}
	if status.Problem = d.Problem(); status.Problem == nil {
		status.State = Starting
	}
	return status, nil
}

// fill adds what only an open relay knows.
func (s *Status) fill(c *call) (any, error) {
	if !c.Offline() {
		s.State, s.Listen, s.MetricsURL, s.StartedAt = Running, c.Listening, c.MetricsURL, c.StartedAt.Unix()
		s.Shared, s.NewNetwork = c.Shared(), c.LAN.State().Asking
	}
	s.HostPubkey = c.HostKey.Public() // on PostgreSQL it may be another data folder's
	s.SetupDone, s.Name = c.community.Name != "", cmp.Or(c.community.Name, s.Name)
	s.URL, s.HTTPURL = c.address().WS(), c.address().HTTP()
	s.Connections = len(c.Hub.Sessions(c.community.ID))
	return c.read(func(tx store.Tx) (any, error) {
		census, err := tx.Members.Census()
		s.Members, s.OwnerPubkey, s.OwnerNpub = census.Members, census.Owner, protocol.Npub(census.Owner)
		return nil, err
	})
}

func (s *Server) retry(r *http.Request) (any, error) {
	_ = s.Start(r.Context()) // The status tells of a failure.
	return s.status(r)
}
