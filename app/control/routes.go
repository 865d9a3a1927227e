// Package control holds the operator's handlers, for the endpoints that package api declares. A handler
// reads its input, calls the package that has the rules, and describes the outcome. Package transport
// brings it the requests.
//
// Each feature has one file here with its routes and handlers, and a line in Routes.
package control

import (
	"net/http"
	"slices"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
)

// Routes returns the endpoints that this package answers.
func Routes() []Route {
	return slices.Concat(
		statusRoutes,
		setupRoutes,
		settingRoutes,
		doctorRoutes,
		activityRoutes,
		memberRoutes,
		scopeRoutes,
		agentRoutes,
		inviteRoutes,
		policyRoutes,
		channelRoutes,
		restrictionRoutes,
		reportRoutes,
		erasureRoutes,
		auditRoutes,
		communityRoutes,
		hostRoutes,
		sharingRoutes,
		workflowRoutes,
		runRoutes,
		fileRoutes,
		repositoryRoutes,
		backupRoutes,
		transferRoutes,
		consequenceRoutes,
	)
}

// Route binds an endpoint to its handler. The function that makes it says what the handler gets.
//
// Those functions check the handler's types against the endpoint's, and then drop them. All else
// takes any, or it would be compiled again for each endpoint.
type Route struct {
	api.Declaration
	handle func(r request, in any) (any, error)
}

// Answer reads a request's input, and returns the handler's output.
func (route Route) Answer(d *daemon.Daemon, raw *http.Request) (any, error) {
	r := newRequest(d, raw)
	if err := r.resolveKey(raw); err != nil {
		return nil, err
	}

	in, err := api.Decode(route.Declaration, raw)
	if err != nil {
		return nil, invalid(err)
	}
	return route.handle(r, in)
}

// reads binds a handler that answers from a snapshot of the community.
func reads[In, Out any](e api.Endpoint[In, Out], handle func(*call, store.Tx, In) (Out, error)) Route {
	return onRelay(e.Declaration, func(c *call, _ *daemon.Instance, in any) (any, error) {
		return read(c, func(tx store.Tx) (any, error) { return handle(c, tx, in.(In)) })
	})
}

// writes binds a handler that changes the community in one transaction.
func writes[In, Out any](e api.Endpoint[In, Out], handle func(*call, *ingest.Tx, In) (Out, error)) Route {
	return onRelay(e.Declaration, func(c *call, _ *daemon.Instance, in any) (any, error) {
		return write(c, func(tx *ingest.Tx) (any, error) { return handle(c, tx, in.(In)) })
	})
}

// answers binds a handler that needs no transaction, or starts its own.
func answers[In, Out any](e api.Endpoint[In, Out], handle func(*call, In) (Out, error)) Route {
	return onRelay(e.Declaration, func(c *call, _ *daemon.Instance, in any) (any, error) { return handle(c, in.(In)) })
}

// uses binds a handler that needs one more part of the relay, which pick takes from it.
func uses[In, Out, Part any](
	e api.Endpoint[In, Out], pick func(*call, *daemon.Instance) Part, handle func(*call, Part, In) (Out, error),
) Route {
	return onRelay(e.Declaration, func(c *call, relay *daemon.Instance, in any) (any, error) {
		return handle(c, pick(c, relay), in.(In))
	})
}

// always binds a handler that works while the relay is down, or reopens it.
func always[In, Out any](e api.Endpoint[In, Out], handle func(request, In) (Out, error)) Route {
	return Route{e.Declaration, func(r request, in any) (any, error) { return handle(r, in.(In)) }}
}

func onRelay(d api.Declaration, handle func(*call, *daemon.Instance, any) (any, error)) Route {
	return Route{d, func(r request, in any) (any, error) {
		return withRelay(r, func(c *call, relay *daemon.Instance) (any, error) { return handle(c, relay, in) })
	}}
}
