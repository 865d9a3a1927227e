package control

import (
	"context"
	"net/http"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// call is one request, with the open relay and the community that it is for.
type call struct {
	*daemon.Instance
	r         *http.Request
	ctx       context.Context
	community *community.Community
}

// read answers from a snapshot of the community.
func (c *call) read(f func(store.Tx) (any, error)) (any, error) {
	return store.Get(c.ctx, c.DB, c.community.ID, f)
}

// write changes the community atomically, with the operator's authority.
func (c *call) write(f func(*ingest.Tx) (any, error)) (out any, err error) {
	err = c.Pipeline.Operate(c.ctx, c.community.ID, func(tx *ingest.Tx) (err error) {
		out, err = f(tx)
		return err
	})
	return out, err
}

// address returns the community's address for links.
func (c *call) address() community.Address { return c.Directory.Preferred(c.community.ID) }

// withBody gives a handler the request's JSON.
func withBody[In any](handle func(*call, In) (any, error)) func(*call) (any, error) {
	return func(c *call) (any, error) {
		in, err := decode[In](c.r)
		if err != nil {
			return nil, err
		}
		return handle(c, in)
	}
}

// withKey gives a handler the path's {key}, in hex.
func withKey(handle func(c *call, key string) (any, error)) func(*call) (any, error) {
	return func(c *call) (any, error) {
		key, err := protocol.ParseKey(c.r.PathValue("key"))
		if err != nil {
			return nil, invalid(err)
		}
		return handle(c, key)
	}
}

// Person is a key as people know it.
type Person = profile.Person

func person(tx store.Tx, key string) (Person, error) { return profile.PersonOf(tx.Events, key) }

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
