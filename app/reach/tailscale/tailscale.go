// Package tailscale is the way in that needs no domain and no router setting: a node in the
// operator's tailnet, which Funnel opens to the internet. TLS ends here, not at Tailscale.
package tailscale

import (
	"context"
	"fmt"
	"time"

	"tailscale.com/client/local"
	"tailscale.com/envknob"
	"tailscale.com/health"
	"tailscale.com/ipn"
	"tailscale.com/ipn/ipnstate"
	"tailscale.com/logtail"
	"tailscale.com/tsconst"
	"tailscale.com/tsnet"
	"tailscale.com/types/logger"

	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/app/reach/acme"
)

// lookEvery is how often the node is asked about what it does not announce, such as a lost connection.
const lookEvery = 10 * time.Second

var errRenamed = &reach.Step{Cause: "This device has a new name in Tailscale. Skep is moving there."}

// node is a running Tailscale node.
type node struct {
	reach.Options
	server *tsnet.Server
	client *local.Client

	// site is nil until all is in place to serve name.
	site *acme.Site
	name string

	signingIn  bool   // a sign-in was asked for, and has not succeeded yet
	failing    bool   // the last try to sign in got no answer, or a refusal
	waited     bool   // a whole look has passed with no change of state, as when packets are dropped
	refusal    string // Tailscale's own words
	enableLink string
}

// Run is a reach.Way. It heeds the variables TS_AUTHKEY and TS_CONTROL_URL.
func Run(ctx context.Context, opts reach.Options) error {
	envknob.SetNoLogsNoSupport()
	logtail.Disable()

	state := store{opts.Secrets}
	hostname, err := state.keepName(opts.Name)
	if err != nil {
		return err
	}

	opts.Name = hostname
	n := &node{Options: opts, signingIn: !state.hasSignedIn()} // Start asks for a new node's sign-in.
	n.server = &tsnet.Server{
		Hostname: opts.Name, Dir: opts.Dir, Store: state, UserLogf: logger.Discard,
		AuthKey: opts.Variable("TS_AUTHKEY"), ControlURL: opts.Variable("TS_CONTROL_URL"),
	}

	n.client, err = n.server.LocalClient() // which starts it
	if err != nil {
		return err
	}
	defer n.close()

	return n.follow(ctx)
}

func (n *node) close() {
	if n.site != nil {
		n.site.Close()
	}
	_ = n.server.Close()
}

// follow reports the node's state whenever it may have changed.
func (n *node) follow(ctx context.Context) error {
	watching, stop := context.WithCancel(ctx)
	defer stop()

	news, failed := make(chan ipn.Notify), make(chan error, 1)
	go func() { failed <- n.watch(watching, news) }()

	ticker := n.Clock.NewTicker(lookEvery)
	defer ticker.Stop()

	for {
		state, err := n.advance(ctx)
		if err != nil {
			return err
		}
		n.Report(state)

		var changed, ended <-chan struct{}
		if n.site != nil {
			changed, ended = n.site.Changed(), n.site.Ended()
		}

		select {
		case notice := <-news:
			n.note(notice)
			if notice.State != nil || notice.LoginFinished != nil {
				n.waited = false
				ticker.Reset(lookEvery)
			}
		case <-changed:
		case <-ticker.Chan():
			n.waited = true
		case <-ended:
			return n.site.Err()
		case err := <-failed:
			return err
		}
	}
}

func (n *node) watch(ctx context.Context, news chan<- ipn.Notify) error {
	watcher, err := n.client.WatchIPNBus(ctx, ipn.NotifyInitialState|ipn.NotifyInitialHealthState|ipn.NotifyNoNetMap)
	if err != nil {
		return err
	}
	defer watcher.Close()

	for {
		notice, err := watcher.Next()
		if err != nil {
			return err
		}

		select {
		case news <- notice:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// note keeps what only a notice tells.
func (n *node) note(notice ipn.Notify) {
	if notice.ErrMessage != nil {
		n.refusal = *notice.ErrMessage
	}

	if notice.Health != nil {
		_, noNetwork := notice.Health.Warnings[tsconst.HealthWarnableNetworkStatus]
		signIn := notice.Health.Warnings[tsconst.HealthWarnableLoginState]
		n.failing = noNetwork || signIn.Args[health.ArgError] != ""
	}
}

// advance takes the next step that Skep can take by itself, and says where that leaves it.
func (n *node) advance(ctx context.Context) (reach.State, error) {
	status, err := n.client.StatusWithoutPeers(ctx)
	if err != nil {
		return reach.State{}, err
	}

	if err := n.signIn(ctx, status); err != nil {
		return reach.State{}, err
	}

	if step := n.stalled(ctx, status); step != nil {
		return reach.State{Step: step}, nil //nolint:nilerr // the step names the failure
	}

	if err := n.serve(ctx, status.CertDomains[0]); err != nil {
		return reach.State{}, err
	}

	state := n.site.State()
	if state.Step == nil {
		state.Step = expiring(status.Self.KeyExpiry, n.Clock.Now())
	}

	return state, nil
}

// signIn asks for a sign-in link, once each time that the node is signed out.
func (n *node) signIn(ctx context.Context, status *ipnstate.Status) error {
	if status.BackendState == ipn.Running.String() {
		n.signingIn, n.refusal = false, ""
	}
	if status.BackendState != ipn.NeedsLogin.String() || status.AuthURL != "" || n.signingIn {
		return nil
	}

	n.signingIn = true

	return n.client.StartLoginInteractive(ctx)
}

// serve opens the site, unless it is open.
func (n *node) serve(ctx context.Context, name string) error {
	if n.site != nil && name != n.name {
		return errRenamed
	}
	if n.site != nil {
		return nil
	}

	l, err := n.listen(ctx)
	if err != nil {
		return fmt.Errorf("listening in the tailnet: %w", err)
	}

	// The node could get the certificate itself, but would keep its key on disk in clear.
	n.name = name
	n.site, err = acme.Open(ctx, n.Options, name, l, dnsRecord{n.client})

	return err
}
