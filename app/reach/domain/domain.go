// Package domain is the way in at the operator's own domain, with no proxy.
package domain

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/app/reach/acme"
	"github.com/skep-relay/skep/app/reach/server"
)

// lookEvery is how often to see whether the certificate is still valid.
const lookEvery = time.Minute

// Run is a reach.Way. It listens on port 443, on every network.
func Run(ctx context.Context, opts reach.Options) error {
	l, err := server.ListenExclusive(":443")
	if err != nil {
		return cannotListen(opts.Name, err)
	}

	site, err := acme.Open(ctx, opts, opts.Name, l, nil)
	if err != nil {
		return err
	}
	defer site.Close()

	ticker := opts.Clock.NewTicker(lookEvery)
	defer ticker.Stop()

	for {
		opts.Report(site.State())

		select {
		case <-site.Changed():
		case <-ticker.Chan():
		case <-site.Ended():
			return site.Err()
		}
	}
}

func cannotListen(name string, err error) *reach.Step {
	step := &reach.Step{
		Cause: fmt.Sprintf("Skep cannot listen on port 443 for %s: %v.", name, errors.Unwrap(err)),
		Fix:   "Stop the program that has that port. If it is a proxy, use public-url in place of domain.",
	}
	if errors.Is(err, fs.ErrPermission) {
		step.Fix = `Give Skep that right, and restart it: "sudo setcap cap_net_bind_service=+ep" with its path, ` +
			"or AmbientCapabilities=CAP_NET_BIND_SERVICE under systemd."
	}

	return step
}
