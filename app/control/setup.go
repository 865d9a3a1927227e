package control

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
)

var setupRoutes = []Route{
	always(api.SetUp, request.setUp),
	always(api.MoveToKeychain, request.moveToKeychain),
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
