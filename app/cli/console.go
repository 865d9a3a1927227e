package cli

import (
	"fmt"
	"net/url"
	"os"
	"os/user"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func consoleCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "console",
		Short: "Print a fresh link to the browser console",
		Args:  exactly(0),
		RunE: a.run(func(c *call) error {
			link, err := api.CreateConsoleLink.Call(c.ctx, c, nil)
			if err != nil {
				return err
			}
			return c.say(link, "%s", describeLink(link))
		}),
	}
}

func describeLink(link api.ConsoleLink) string {
	text := fmt.Sprintf("The console, by a link that works once, until %s:\n  %s", when(link.ExpiresAt), link.URL)
	if u, err := url.Parse(link.URL); err == nil {
		text += fmt.Sprintf("\nFrom another computer, first run there:\n  ssh -L %s:%s %s", u.Port(), u.Host, login())
	}
	return text
}

// login guesses how ssh reaches this account.
func login() string {
	host, err := os.Hostname()
	if err != nil {
		host = "HOST"
	}
	if me, err := user.Current(); err == nil {
		return me.Username + "@" + host
	}
	return host
}
