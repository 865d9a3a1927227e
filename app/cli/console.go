package cli

import (
	"fmt"
	"net/url"
	"os"
	"os/user"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/invite"
)

func consoleCommand(a *app) *cobra.Command {
	return command("console", "Print a fresh link to the browser console", a.run(func(c *call) error {
		return show(c, api.CreateConsoleLink, nil, describeLink)
	}))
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

func chatCommand(a *app) *cobra.Command {
	return command("chat", "Print a link that lets your browser into the chat as an admin", a.run(func(c *call) error {
		return show(c, api.CreateChatLink, nil, func(link invite.TicketLink) string {
			return fmt.Sprintf("The chat, as an admin, by a link that works once, until %s:\n  %s",
				when(link.ExpiresAt), link.URL)
		})
	}))
}
