package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func waitingCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "waiting", Short: "List the guests who wait for approval", Args: exactly(0),
		RunE: a.run(func(c *call) error {
			waiting, err := api.ListJoinRequests.Call(c.ctx, c, nil)
			if err != nil {
				return err
			}

			row := func(r api.JoinRequest) []string {
				return []string{r.ID, when(r.AskedAt), cmp.Or(r.Label, r.Invite, "(lost key)"), r.Npub, r.Name}
			}
			return table(c.printer, waiting, "Nobody is waiting.", "ID ASKED INVITE KEY NAME", row)
		}),
	}
}

func admitCommand(a *app) *cobra.Command {
	var member string
	cmd := &cobra.Command{
		Use: "admit ID", Short: "Let a waiting guest in", Args: exactly(1),
		Long: "Let a waiting guest in. For a member who has lost their key, give --as and that key: the one that\n" +
			"asked takes its place. Anyone can ask under any name, so first check the new key with the member.",
		RunE: a.run(func(c *call) error {
			if member != "" {
				return admitAs(c, member)
			}

			guest, err := api.AdmitGuest.Call(c.ctx, c, api.ByID{ID: c.args[0]})
			if err != nil {
				return err
			}
			return c.say(guest, "Admitted %s, who is a member from their next try.", guestName(guest))
		}),
	}

	cmd.Flags().StringVar(&member, "as", "", "the lost `KEY` of the member whose place they take")
	return cmd
}

func admitAs(c *call, member string) error {
	guest, err := api.AdmitRejoin.Call(c.ctx, c, api.Rejoin{ID: c.args[0], Member: member})
	if err != nil {
		return err
	}
	return c.say(guest, "%s has rejoined. The old key is retired.", guestName(guest))
}

func declineCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "decline ID", Short: "Turn a waiting guest away", Args: exactly(1),
		RunE: a.run(func(c *call) error {
			guest, err := api.DeclineGuest.Call(c.ctx, c, api.ByID{ID: c.args[0]})
			if err != nil {
				return err
			}
			return c.say(guest, "Declined %s.", guestName(guest))
		}),
	}
}

func guestName(r api.JoinRequest) string { return cmp.Or(plain(r.Name), r.Npub) }
