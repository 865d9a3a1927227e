package cli

import (
	"cmp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func communityCommand(a *app) *cobra.Command {
	var in api.NewCommunity
	add := &cobra.Command{
		Use: "add HOST", Short: "Start another community, with its own members and history", Args: exactly(1),
		Example: "  skep community add https://team.example.com --owner npub1…",
		RunE: a.run(func(c *call) error {
			in.Host = c.args[0]
			added, err := api.AddCommunity.Call(c.ctx, c, in)
			if err != nil {
				return err
			}
			return c.say(added, "Added a community at %s. Other commands reach it with --community %s.",
				added.URL, added.Host)
		}),
	}
	add.Flags().StringVar(&in.Name, "name", "", "its name (default: its host)")
	add.Flags().StringVar(&in.Owner, "owner", "", "its owner's public `key` (default: this computer's)")
	remove := askingForYes(&cobra.Command{
		Use: "delete COMMUNITY", Short: "Delete a community with its members, history, files and repositories",
		Args: exactly(1),
		RunE: a.run(func(c *call) error {
			return c.doneUnless(api.DeleteCommunity.Do(c.ctx, c, api.ByCommunity{ID: c.args[0]}), "It is deleted.")
		}),
	})
	return group("community", "Add, rename, list and delete communities", add, remove, &cobra.Command{
		Use: "rename NAME", Short: "Give a community another name", Args: exactly(1),
		RunE: a.run(func(c *call) error {
			if err := api.Rename.Do(c.ctx, c, api.NewName{Name: c.args[0]}); err != nil {
				return err
			}
			return c.done("Renamed.")
		}),
	}, &cobra.Command{
		Use: "set-id ID_OR_INVITE", Short: "Keep the id that a community had on Buzz", Args: exactly(1),
		Long: `Give a community the id that it had on Buzz, so that the v1 invites made there work here.
Give the UUID, or any one of those invites. The relay's key must be the one that Buzz had.`,
		Example: "  skep community set-id https://team.example.com/invite/eyJjIjoi…",
		RunE: a.run(func(c *call) error {
			changed, err := api.SetID.Call(c.ctx, c, api.NewID{ID: c.args[0]})
			if err != nil {
				return err
			}
			return c.say(changed, "The community's id is now %s.", changed.ID)
		}),
	}, &cobra.Command{
		Use: "list", Short: "List communities", Args: exactly(0),
		RunE: a.run(func(c *call) error {
			list, err := api.ListCommunities.Call(c.ctx, c, nil)
			if err != nil {
				return err
			}
			return table(c.printer, list, "", "NAME URL MEMBERS", func(c api.Community) []string {
				return []string{cmp.Or(c.Name, c.Host), c.URL, strconv.Itoa(c.Members)}
			})
		}),
	})
}
