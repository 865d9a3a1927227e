// Skep is a private Nostr team relay: a desktop app and, with no window, a
// daemon and its command line.
package main

import (
	"os"

	"github.com/skep-relay/skep/app/cli"
	"github.com/skep-relay/skep/app/desktop"
)

func main() {
	os.Exit(cli.Main(desktop.Open))
}
