package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/protocol"
)

const relayRotationCosts = `A new relay key voids:
  - the old key, wherever a client or script has pinned it;
  - invite codes that a Buzz relay made with it, and policy acceptances in progress;
  - the link from what webhooks have posted to their owners, who can no longer edit it.
Members, channels, Skep's own invites and webhook secrets stay. The relay's lists are
signed anew, and everyone reconnects. Earlier backups hold the old key, so make a new one.
If a backup has leaked, go on with "skep host-key rotate".`

const hostRotationCosts = `A new host key shuts the old one out of every community, and voids:
  - the open invites that were made in the console or on the command line;
  - the old key's direct messages, which stay behind.
The new key takes over its role, channels, agents, webhooks and repositories. Agents'
keys, webhook secrets and clone URLs stay, and everyone reconnects. Earlier backups hold
the old key, so make a new one.`

func relayKeyCommand(a *app) *cobra.Command {
	rotate := rotateCommand(a, "Give the relay a new key, after a leak", relayRotationCosts, func(c *call) error {
		return show(c, api.RotateRelayKey, nil, func(key api.RelayKey) string {
			return rotated("The relay's key", key.RelayPubkey)
		})
	})
	return group("relay-key", "Replace the key that the relay signs with", rotate)
}

func hostKeyCommand(a *app) *cobra.Command {
	rotate := rotateCommand(a, "Give this computer a new key, after a leak", hostRotationCosts, func(c *call) error {
		return show(c, api.RotateHostKey, nil, func(key api.HostKey) string {
			return rotated("The host key", key.HostPubkey)
		})
	})
	return group("host-key", "Replace the key that signs what the operator does", rotate)
}

func rotateCommand(a *app, short, costs string, rotate func(*call) error) *cobra.Command {
	cmd := &cobra.Command{Use: "rotate", Short: short, Long: costs}
	yes := cmd.Flags().Bool("yes", false, "go ahead; without it, only say what a new key voids")
	cmd.RunE = a.run(func(c *call) error {
		if !*yes {
			return errors.New("nothing was changed.\n\n" + costs + "\n\nTo go ahead, add --yes")
		}
		return rotate(c)
	})
	return cmd
}

func rotated(which, key string) string {
	return which + " is now " + protocol.Npub(key) + ".\nMake a new backup: earlier ones hold the old key."
}
