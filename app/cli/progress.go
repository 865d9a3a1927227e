package cli

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
)

// showProgress tells on stderr how far a backup, restore or import has come, until stop is called.
// A terminal gets one line that changes; a log gets a line now and then, so quick work leaves none.
func (c *call) showProgress() (stop func()) {
	terminal, every := isatty.IsTerminal(os.Stderr.Fd()), 10*time.Second
	if terminal {
		every = 200 * time.Millisecond
	}
	ctx, cancel := context.WithCancel(c.ctx)
	var shown sync.WaitGroup
	shown.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(every):
			}
			switch p, err := api.GetProgress.Call(ctx, c, nil); {
			case err != nil:
			case p.Step == "":
			case terminal:
				fmt.Fprintf(os.Stderr, "\r%-60s", describeProgress(p))
			default:
				fmt.Fprintln(os.Stderr, describeProgress(p))
			}
		}
	})
	return func() {
		cancel()
		shown.Wait()
		if terminal {
			fmt.Fprintf(os.Stderr, "\r%60s\r", "")
		}
	}
}

func describeProgress(p daemon.Progress) string {
	if p.Total <= 0 {
		return p.Step + "…"
	}
	done := min(p.Done, p.Total) // Uploads may have come since the total was taken.
	return fmt.Sprintf("%s: %d%%, %s of %s", p.Step, 100*done/p.Total, byteSize(done), byteSize(p.Total))
}
