package daemon

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/app/reach/secrets"
	"github.com/skep-relay/skep/app/reach/server"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/transport/gate"
)

// Anywhere reports whether a way in from the internet is turned on.
func (in *Instance) Anywhere() bool { return in.Tailscale != nil || in.Domain != nil }

// findWays learns the addresses of the ways in that are turned on, and starts none.
func (in *Instance) findWays(context.Context) error {
	file, err := in.openSecrets() // also with none on, so that it follows each rotation of a key
	if err != nil {
		return err
	}
	in.OnClose(file.Close)

	cfg, ways := in.Config(), in.daemon.Ways
	opts := reach.Options{
		TailnetOnly: config.TailnetOnly.Get(cfg), Authority: config.ACMEDirectory.Get(cfg),
		Secrets: file, Dir: in.Folder.Path(datadir.TailscaleFolder), Clock: in.Clock, Log: in.Log,
		Variable: cfg.Variable,
		Serve: func(l net.Listener, name string) error {
			return server.Serve(in.ctx, l, gate.OnlyAs(name, in.Relay), in.Drain, in.Log)
		},
	}

	if config.Anywhere.Get(cfg) {
		opts.Name = in.deviceName()
		way := in.unlessOpenUnasked(ways.Tailscale, "tailscale", config.Anywhere.PinnedBy(cfg))
		in.Tailscale = reach.NewRunner("tailscale", way, opts, in.republish)
	}

	if opts.Name = config.Domain.Get(cfg); opts.Name != "" {
		way := in.unlessOpenUnasked(ways.Domain, opts.Name, config.Domain.PinnedBy(cfg))
		in.Domain = reach.NewRunner(opts.Name, way, opts, in.republish)
	}

	return nil
}

// openSecrets sets aside a file that it cannot read, as the relay works without it.
func (in *Instance) openSecrets() (*secrets.File, error) {
	path := in.Folder.Path(datadir.AddressesFile)
	keys := [][]byte{in.Keys.Relay.SecretBytes(), in.Keys.Host.SecretBytes()}

	file, err := secrets.Open(path, keys...)
	if !errors.Is(err, secrets.ErrUnreadable) {
		return file, err
	}

	aside := fmt.Sprintf("%s.unreadable-%d", path, in.Clock.Now().Unix())
	in.Log.Error("Tailscale's sign-in and the certificates are set aside", "file", aside, "error", err)
	if err := datadir.Move(path, aside); err != nil {
		return nil, err
	}

	return secrets.Open(path, keys...)
}

// unlessOpenUnasked holds a way back the first time that a flag or a variable turns it on for a
// relay that was opened earlier. The console and "skep share" ask; a flag cannot.
func (in *Instance) unlessOpenUnasked(way reach.Way, name, pinnedBy string) reach.Way {
	return func(ctx context.Context, opts reach.Options) error {
		cfg := in.Config()
		openedEarlier := settings.Open.Get(cfg) && settings.Open.PinnedBy(cfg) == ""
		firstByFlag := pinnedBy != "" && reach.LastAddress(opts.Secrets, name) == ""
		if openedEarlier && firstByFlag {
			return &reach.Step{
				Cause: "The relay is open, so anyone who finds the address could read and write. Skep is waiting.",
				Fix:   `Make it private with "skep settings set open off", or start Skep with --open as well.`,
			}
		}

		return way(ctx, opts)
	}
}

func runWays(in *Instance) error {
	for _, way := range []*reach.Runner{in.Domain, in.Tailscale} {
		if way != nil {
			in.Go(way.Run)
		}
	}

	return nil
}

// secureAddresses returns those that the ways in give the first community, the best first.
func (in *Instance) secureAddresses() (addresses []community.Address) {
	for _, state := range []*reach.State{in.Domain.State(), in.Tailscale.State()} {
		if state == nil {
			continue
		}

		address, err := community.ParseAddress(state.URL)
		if err != nil { // It has none yet.
			continue
		}

		if site, known := in.Directory.Lookup(address.Host); !known || site.ID == community.First {
			addresses = append(addresses, address)
		}
	}

	return addresses
}

// tailnetOnlyHost returns Tailscale's host if it is kept from the internet, and otherwise "".
func (in *Instance) tailnetOnlyHost() string {
	if in.Tailscale == nil || !config.TailnetOnly.Get(in.Config()) {
		return ""
	}

	address, _ := community.ParseAddress(in.Tailscale.State().URL) // It may have none yet.

	return address.Host
}

// republish gives the directory the new address of a way in.
func (in *Instance) republish() {
	if err := in.configureRelay(in.ctx); err != nil {
		in.Log.Warn("links do not use the secure address", "error", err)
	}
}
