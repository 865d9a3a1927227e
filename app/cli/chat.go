package cli

import (
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func chatCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "chat", Short: "Print a link that lets your browser into the chat as an admin", Args: exactly(0),
		RunE: a.run(func(c *call) error {
			link, err := api.CreateChatLink.Call(c.ctx, c, nil)
			if err != nil {
				return err
			}
			return c.say(link, "The chat, as an admin, by a link that works once, until %s:\n  %s",
				when(link.ExpiresAt), link.URL)
		}),
	}
}

func rejoinCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "rejoin KEY", Short: "Print a link for a member who has lost their key", Args: exactly(1),
		Long: "Print a link for a member who has lost their key. Whoever opens it gets their role, channels,\n" +
			"agents, webhooks, scopes and any timeout under a new key. The old key is retired, and its\n" +
			"open invites are revoked. Direct messages stay behind.",
		RunE: a.run(func(c *call) error {
			link, err := warnAndCall(c, api.CreateRejoinLink, api.ByKey{Key: c.args[0]})
			if err != nil {
				return err
			}
			return c.say(link, "Send this to that member alone. It works once, until %s:\n  %s",
				when(link.ExpiresAt), link.URL)
		}),
	}
}
