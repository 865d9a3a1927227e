package cli

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func communityCommand(a *app) *cobra.Command {
	return group("community", "Add, rename, list and delete communities",
		addCommunityCommand(a),
		askingForYes(command("delete COMMUNITY", "Delete a community with its members, history, files and repositories",
			a.run(func(c *call) error {
				return do(c, api.DeleteCommunity, api.ByCommunity{ID: c.args[0]}, "It is deleted.")
			}))),
		command("rename NAME", "Give a community another name", a.run(func(c *call) error {
			return do(c, api.Rename, api.NewName{Name: c.args[0]}, "Renamed.")
		})),
		&cobra.Command{
			Use: "set-id ID_OR_INVITE", Short: "Keep the id that a community had on Buzz",
			Long: `Give a community the id that it had on Buzz, so that the v1 invites made there work here.
Give the UUID, or any one of those invites. The relay's key must be the one that Buzz had.`,
			Example: "  skep community set-id https://team.example.com/invite/eyJjIjoi…",
			RunE: a.run(func(c *call) error {
				return show(c, api.SetID, api.NewID{ID: c.args[0]}, func(changed api.Community) string {
					return "The community's id is now " + changed.ID + "."
				})
			}),
		},
		command("list", "List communities", a.run(func(c *call) error {
			return list(c, api.ListCommunities, nil, "", "NAME URL MEMBERS", func(c api.Community) []string {
				return []string{cmp.Or(c.Name, c.Host), c.URL, strconv.Itoa(c.Members)}
			})
		})),
	)
}

func addCommunityCommand(a *app) *cobra.Command {
	var in api.NewCommunity
	cmd := &cobra.Command{
		Use: "add HOST", Short: "Start another community, with its own members and history",
		Example: "  skep community add https://team.example.com --owner npub1…",
		RunE: a.run(func(c *call) error {
			in.Host = c.args[0]
			return show(c, api.AddCommunity, in, func(added api.Community) string {
				return fmt.Sprintf("Added a community at %s. Other commands reach it with --community %s.",
					added.URL, added.Host)
			})
		}),
	}
	cmd.Flags().StringVar(&in.Name, "name", "", "its name (default: its host)")
	cmd.Flags().StringVar(&in.Owner, "owner", "", "its owner's public `key` (default: this computer's)")
	return cmd
}

func iconCommand(a *app) *cobra.Command {
	return group("icon", "Set the picture that clients show for a community",
		command("set FILE_OR_URL", "Use a small image file, or an http(s) URL", a.run(setIcon)),
		command("show", "Print the icon's URL", a.run(func(c *call) error {
			return show(c, api.GetIcon, nil, func(icon api.Icon) string {
				return cmp.Or(plain(icon.Icon), "There is no icon.")
			})
		})),
		command("clear", "Remove the icon", a.run(func(c *call) error {
			return do(c, api.SetIcon, api.Icon{}, "There is no icon now.")
		})),
	)
}

func setIcon(c *call) error {
	icon := c.args[0]
	if !strings.Contains(icon, "://") && !strings.HasPrefix(icon, "data:") {
		image, err := os.ReadFile(icon)
		if err != nil {
			return err
		}
		icon = "data:" + mimetype.Detect(image).String() + ";base64," + base64.StdEncoding.EncodeToString(image)
	}
	return do(c, api.SetIcon, api.Icon{Icon: icon}, "The icon is set.")
}
