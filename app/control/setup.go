package control

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
)

// Setup holds the answers to the first run's questions. An answer that is left
// out changes nothing.
type Setup struct {
	Name           string `json:"name"`
	Owner          string `json:"owner"`
	AgentsViaOwner *bool  `json:"agents_via_owner"`
}

// Setup names the community and its owner.
func (c *Client) Setup(ctx context.Context, in Setup) (Status, error) {
	return request[Status](ctx, c, http.MethodPost, "/setup", in)
}

func (s *Server) setup(r *http.Request) (any, error) {
	in, err := decode[Setup](r)
	if err != nil {
		return nil, err
	}
	if _, err := s.withRelay(r, func(c *call) (any, error) {
		return c.write(func(tx *ingest.Tx) (any, error) {
			return nil, c.furnish(tx, cmp.Or(in.Name, c.community.Name, "Skep"), in.Owner)
		})
	}); err != nil {
		return nil, err
	}
	// A flag or variable has answered this question already.
	if in.AgentsViaOwner != nil && config.AgentsViaOwner.PinnedBy(s.daemon.Settings()) == "" {
		if err := s.configure(r.Context(), map[string]string{config.AgentsViaOwner.Name: strconv.FormatBool(*in.AgentsViaOwner)}); err != nil {
			return nil, err
		}
	}
	return s.status(r)
}

// furnish makes a community ready for use: the first at its first run, and any
// other as it is added. The owner may be empty.
func (c *call) furnish(tx *ingest.Tx, name, owner string) error {
	if err := tx.EditCommunity(func(edited *community.Community) error { return edited.Rename(name) }); err != nil {
		return err
	}
	if err := tx.General().Create(); err != nil {
		return err
	}
	if strings.TrimSpace(owner) != "" {
		key, err := protocol.ParseKey(owner)
		if err != nil {
			return invalid(err)
		}
		if err := c.setOwner(tx, key); err != nil {
			return err
		}
	}
	return nil
}

// setOwner refuses a change that the next start would undo.
func (c *call) setOwner(tx *ingest.Tx, key string) error {
	if named := config.Owner.Get(c.Config()); tx.Community.ID == community.First && named != "" && named != key {
		return refuse(http.StatusConflict, "the owner cannot be changed here: %s names one",
			cmp.Or(config.Owner.PinnedBy(c.Config()), `the setting "owner"`))
	}
	return tx.SetOwner(key)
}
