// Skep is a private Nostr team relay: a desktop app and, with no window, a
// daemon and its command line.
package main

import (
	"context"
	"os"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/app/cli"
	"github.com/skep-relay/skep/app/desktop"
	"github.com/skep-relay/skep/app/host/memory"
	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/app/reach/domain"
	"github.com/skep-relay/skep/app/reach/netwatch"
	"github.com/skep-relay/skep/app/reach/tailscale"
)

func main() {
	go memory.PaceCollector(context.Background(), clockwork.NewRealClock())

	ways := reach.Ways{Tailscale: tailscale.Run, Domain: domain.Run, Watch: netwatch.Watch}
	os.Exit(cli.Main(desktop.Open, ways))
}
