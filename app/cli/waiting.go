package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func waitingCommand(a *app) *cobra.Command {
	return command("waiting", "List the newcomers who wait for approval", a.run(func(c *call) error {
		const header = "NAME ASKED INVITE ID KEY"
		return list(c, api.ListJoinRequests, nil, "Nobody is waiting.", header, func(r api.JoinRequest) []string {
			invite := cmp.Or(r.Label, r.Invite, "(lost key)")
			return []string{cmp.Or(r.Name, "(no name)"), when(r.AskedAt), invite, r.ID, r.Npub}
		})
	}))
}

func admitCommand(a *app) *cobra.Command {
	var member string
	cmd := &cobra.Command{
		Use: "admit NAME_OR_ID", Short: "Let a waiting newcomer in",
		Long: "Let a waiting newcomer in. For a member who has lost their key, give --as and that key: the one that\n" +
			"asked takes its place. Anyone can ask under any name, so first check the new key with the member.",
		RunE: a.run(func(c *call) error {
			if member != "" {
				return admitAs(c, member)
			}

			id, err := findNewcomer(c)
			if err != nil {
				return err
			}

			return show(c, api.AdmitNewcomer, api.ByID{ID: id}, func(newcomer api.JoinRequest) string {
				return fmt.Sprintf("Admitted %s, who is a member from their next try.", newcomerName(newcomer))
			})
		}),
	}

	cmd.Flags().StringVar(&member, "as", "", "the lost `KEY` of the member whose place they take")
	return cmd
}

func admitAs(c *call, member string) error {
	id, err := findNewcomer(c)
	if err != nil {
		return err
	}

	// The one who gave a member's name may be a stranger, while the member asked under another.
	if id != strings.TrimSpace(c.args[0]) {
		return errors.New(`anyone can ask under that name; in "skep invite waiting", ` +
			"find the key that the member's page shows, and give its id")
	}

	return show(c, api.AdmitRejoin, api.Rejoin{ID: id, Member: member}, func(newcomer api.JoinRequest) string {
		return fmt.Sprintf("%s has rejoined. The old key is retired.", newcomerName(newcomer))
	})
}

func declineCommand(a *app) *cobra.Command {
	return command("decline NAME_OR_ID", "Turn a waiting newcomer away", a.run(func(c *call) error {
		id, err := findNewcomer(c)
		if err != nil {
			return err
		}

		return show(c, api.DeclineNewcomer, api.ByID{ID: id}, func(newcomer api.JoinRequest) string {
			return fmt.Sprintf("Declined %s.", newcomerName(newcomer))
		})
	}))
}

func newcomerName(r api.JoinRequest) string { return cmp.Or(plain(r.Name), r.Npub) }

// findNewcomer returns the id of the request that the argument names. Newcomers choose their own names, so an
// id comes first, and a name that several gave is refused.
func findNewcomer(c *call) (string, error) {
	waiting, err := api.ListJoinRequests.Call(c.ctx, c, nil)
	if err != nil {
		return "", err
	}

	typed := strings.TrimSpace(c.args[0])
	isID := slices.ContainsFunc(waiting, func(r api.JoinRequest) bool { return strings.EqualFold(r.ID, typed) })
	named := slices.DeleteFunc(waiting, func(r api.JoinRequest) bool { return !strings.EqualFold(r.Name, typed) })

	switch {
	case isID || typed == "" || len(named) == 0:
		return typed, nil
	case len(named) == 1:
		return named[0].ID, nil
	}
	return "", fmt.Errorf(`%d newcomers gave that name; give the id of one, from "skep invite waiting"`, len(named))
}
