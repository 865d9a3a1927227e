package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/protocol"
)

const rotationCosts = `A new relay key voids:
  - the old key, wherever a client or script has pinned it;
  - invite codes that a Buzz relay made with it, and policy acceptances in progress;
  - the link from what webhooks have posted to their owners, who can no longer edit it.
Members, channels, Skep's own invites and webhook secrets stay. The relay's lists are
signed anew, and everyone reconnects. Earlier backups hold the old key, so make a new one.
If a backup has leaked, go on with "skep host-key rotate".`

func relayKeyCommand(a *app) *cobra.Command {
	var yes bool
	rotate := &cobra.Command{
		Use: "rotate", Short: "Give the relay a new key, after a leak", Long: rotationCosts, Args: exactly(0),
		RunE: a.run(func(c *call) error {
			if !yes {
				return errors.New("nothing was changed.\n\n" + rotationCosts + "\n\nTo go ahead, add --yes")
			}
			key, err := api.RotateRelayKey.Call(c.ctx, c, nil)
			if err != nil {
				return err
			}
			return c.say(key, "The relay's key is now %s.\nMake a new backup: earlier ones hold the old key.",
				protocol.Npub(key.RelayPubkey))
		}),
	}
	rotate.Flags().BoolVar(&yes, "yes", false, "go ahead; without it, only say what a new key voids")
	return group("relay-key", "Replace the key that the relay signs with", rotate)
}
