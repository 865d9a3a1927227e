package control

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/profile"
)

// request is one call of the API, to a daemon whose relay may be down.
type request struct {
	ctx    context.Context
	daemon *daemon.Daemon
	// community is as the caller typed it.
	community string
}

func newRequest(d *daemon.Daemon, r *http.Request) request {
	return request{ctx: r.Context(), daemon: d, community: r.URL.Query().Get("community")}
}

// call is one request for one community. It holds no secret key, and reaches no other community's data.
type call struct {
	ctx       context.Context
	now       time.Time
	community *community.Community
	directory *community.Directory
	config    *config.Config
	settings  *settings.Values
	// hostKey and relayKey are the public keys.
	hostKey, relayKey string

	// read runs a function on a snapshot; write runs one in a transaction, with the operator's authority.
	read  func(func(store.Tx) error) error
	write func(func(*ingest.Tx) error) error
}

// withRelay runs handle in the community that r picks, and keeps the relay open meanwhile.
func withRelay[Out any](r request, handle func(*call, *daemon.Instance) (Out, error)) (Out, error) {
	var out Out
	err := r.daemon.Use(func(relay *daemon.Instance) error {
		_ = relay.CatchUp(r.ctx) // What is in memory is still of use while the database is down.

		chosen, err := relay.Directory.Pick(r.community)
		if err != nil {
			return err
		}

		out, err = handle(newCall(r.ctx, relay, chosen), relay)
		return relay.ExplainDamage(err)
	})

	return out, err
}

func newCall(ctx context.Context, relay *daemon.Instance, of *community.Community) *call {
	return &call{
		ctx:       ctx,
		now:       relay.Clock.Now(),
		community: of,
		directory: &relay.Directory,
		config:    relay.Config(),
		settings:  relay.Settings.Load(),
		hostKey:   relay.HostKey.Public(),
		relayKey:  relay.RelayKey.Public(),
		read:      func(f func(store.Tx) error) error { return relay.DB.Read(ctx, of.ID, f) },
		write:     func(f func(*ingest.Tx) error) error { return relay.Pipeline.Operate(ctx, of.ID, f) },
	}
}

// read is c.read for a function with a result.
func read[Out any](c *call, f func(store.Tx) (Out, error)) (Out, error) {
	var out Out
	err := c.read(func(tx store.Tx) (err error) {
		out, err = f(tx)
		return err
	})

	return out, err
}

// write is c.write for a function with a result.
func write[Out any](c *call, f func(*ingest.Tx) (Out, error)) (Out, error) {
	var out Out
	err := c.write(func(tx *ingest.Tx) (err error) {
		out, err = f(tx)
		return err
	})

	return out, err
}

// address returns the community's address for links.
func (c *call) address() community.Address { return c.directory.Preferred(c.community.ID) }

func person(tx store.Tx, key string) (api.Person, error) { return profile.PersonOf(tx.Events, key) }

// listOf converts a list for a reply, where an empty one is [] and not null.
func listOf[T, Out any](list []T, convert func(T) Out) []Out {
	out := make([]Out, len(list))
	for i, item := range list {
		out[i] = convert(item)
	}

	return out
}

// collect is listOf for a conversion that can fail.
func collect[T, Out any](list []T, convert func(T) (Out, error)) (out []Out, err error) {
	out = make([]Out, len(list))
	for i, item := range list {
		if out[i], err = convert(item); err != nil {
			return nil, err
		}
	}

	return out, nil
}

func refuse(status int, format string, args ...any) error {
	return &api.Error{Status: status, Text: fmt.Sprintf(format, args...)}
}

// invalid marks err as the fault of the input.
func invalid(err error) error { return refuse(http.StatusBadRequest, "%v", err) }
