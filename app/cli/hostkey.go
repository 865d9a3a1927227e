package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/protocol"
)

const hostRotationCosts = `A new host key shuts the old one out of every community, and voids:
  - the open invites that were made in the console or on the command line;
  - the old key's direct messages, which stay behind.
The new key takes over its role, channels, agents, webhooks and repositories. Agents'
keys, webhook secrets and clone URLs stay, and everyone reconnects. Earlier backups hold
the old key, so make a new one.`

func hostKeyCommand(a *app) *cobra.Command {
	var yes bool
	rotate := &cobra.Command{
		Use: "rotate", Short: "Give this computer a new key, after a leak", Long: hostRotationCosts, Args: exactly(0),
		RunE: a.run(func(c *call) error {
			if !yes {
				return errors.New("nothing was changed.\n\n" + hostRotationCosts + "\n\nTo go ahead, add --yes")
			}

			key, err := api.RotateHostKey.Call(c.ctx, c, nil)
			if err != nil {
				return err
			}
			return c.say(key, "The host key is now %s.\nMake a new backup: earlier ones hold the old key.",
				protocol.Npub(key.HostPubkey))
		}),
	}
	rotate.Flags().BoolVar(&yes, "yes", false, "go ahead; without it, only say what a new key voids")
	return group("host-key", "Replace the key that signs what the operator does", rotate)
}
