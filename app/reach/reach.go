// Package reach is what the ways in from the internet have in common. Each of those is a
// package below this one. They are large, so only the program's main links them, as Ways.
package reach

import (
	"context"
	"log/slog"
	"net"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/app/reach/secrets"
)

// Ways are the parts that main supplies.
type Ways struct {
	Tailscale, Domain Way
	// Watch follows the computer's networks.
	Watch Watch
}

// Way gives the relay an https address until ctx ends. If it fails it is run again a little
// later, and the operator sees its error, which may be a *Step.
type Way func(ctx context.Context, opts Options) error

// Watch calls changed whenever the computer's networks change or it wakes, until stop is called.
type Watch func(changed func(woke bool)) (stop func(), _ error)

// Options are what a Way is given.
type Options struct {
	// Name is the domain, or the name to ask for in a tailnet.
	Name string
	// TailnetOnly keeps a tailnet's address from the internet.
	TailnetOnly bool
	// Authority is the ACME directory that certificates come from.
	Authority string
	// Variable reads the environment, and then the env file.
	Variable func(name string) string

	// Secrets keeps all that must outlast a restart. Dir is for what is no secret, and may be lost.
	Secrets *secrets.File
	Dir     string

	// Serve answers on a listener, to that name alone, until it is closed or the Way's context ends.
	Serve func(l net.Listener, name string) error
	// Report is told how far the Way has come.
	Report func(State)
	Clock  clockwork.Clock
	Log    *slog.Logger
}

// State is how far a way in has come.
type State struct {
	// URL is its address. Once that has worked it stays, through restarts and outages.
	URL string `json:"url"`
	// Ready means that it answers there now.
	Ready bool `json:"ready"`
	// Step is what it waits for or, if it is ready, what will stop it. It is null if there is neither.
	Step *Step `json:"step"`
}

// Step is something that stands between a way in and its guests.
type Step struct {
	// Cause and Fix are whole sentences. With no Fix, it passes by itself.
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
	// Link is the page where the fix is made, if there is one, and Label names its button.
	Link  string `json:"link"`
	Label string `json:"label"`
	// Secret means that whoever holds the link can take the device, so it goes into no log or report.
	Secret bool `json:"secret"`
}

func (s *Step) Error() string { return s.Cause }
