package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func channelCommand(a *app) *cobra.Command {
	return group("channel", "Create, list, archive and delete channels; a CHANNEL is a name or an id",
		createChannelCommand(a),
		command("list", "List channels", a.run(listChannels)),
		command("archive CHANNEL", "Keep a channel readable, but let nobody post", a.run(func(c *call) error {
			in := api.ArchiveChange{Channel: c.args[0], Archived: true}
			return show(c, api.SetArchived, in, didTo("Archived"))
		})),
		command("unarchive CHANNEL", "Bring an archived channel back", a.run(func(c *call) error {
			in := api.ArchiveChange{Channel: c.args[0], Archived: false}
			return show(c, api.SetArchived, in, didTo("Unarchived"))
		})),
		deleteChannelCommand(a),
		command("members CHANNEL", "List a channel's members", a.run(listChannelMembers)),
		addToChannelCommand(a),
		command("remove-member CHANNEL KEY", "Take a member out of a channel", a.run(func(c *call) error {
			in := api.ChannelKey{Channel: c.args[0], Key: c.args[1]}
			return show(c, api.RemoveFromChannel, in, didTo("Removed from"))
		})),
	)
}

// didTo returns the words for what a call did to a channel.
func didTo(did string) func(api.Channel) string {
	return func(ch api.Channel) string { return fmt.Sprintf("%s #%s (%s).", did, plain(ch.Name), ch.ID) }
}

func createChannelCommand(a *app) *cobra.Command {
	var in api.NewChannel
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Create a channel",
		Example: `  skep channel create releases --about "What shipped"`,
		RunE: a.run(func(c *call) error {
			in.Name = c.args[0]
			return show(c, api.CreateChannel, in, didTo("Created"))
		}),
	}
	cmd.Flags().BoolVar(&in.Private, "private", false, "let only those who are added find and read it")
	cmd.Flags().StringVar(&in.About, "about", "", "what the channel is for")
	return cmd
}

func deleteChannelCommand(a *app) *cobra.Command {
	return askingForYes(&cobra.Command{
		Use: "delete CHANNEL", Short: "Delete a channel with its messages and files; its webhooks stop",
		RunE: a.run(func(c *call) error {
			return show(c, api.DeleteChannel, api.ByChannel{Channel: c.args[0]}, didTo("Deleted"))
		}),
	})
}

func addToChannelCommand(a *app) *cobra.Command {
	var role string
	cmd := &cobra.Command{
		Use: "add-member CHANNEL KEY", Short: "Add a member to a channel, or change their role there",
		Example: `  skep channel add-member releases Ada --role admin`,
		RunE: a.run(func(c *call) error {
			in := api.ChannelRole{Channel: c.args[0], Key: c.args[1], Role: role}
			return show(c, api.AddToChannel, in, didTo("Added to"))
		}),
	}
	cmd.Flags().StringVar(&role, "role", "",
		"owner, admin, member, guest or bot (default: their present role, or member). Here guest only makes "+
			`git read-only; to hide other channels, see "skep member role"`)
	return cmd
}

func listChannels(c *call) error {
	return list(c, api.ListChannels, nil, "No channels.", "NAME ACCESS MEMBERS ID", func(ch api.Channel) []string {
		access := "open"
		if ch.Private {
			access = "private"
		}
		if ch.Archived {
			access += ", archived"
		}
		return []string{ch.Name, access, strconv.Itoa(ch.Members), ch.ID}
	})
}

func listChannelMembers(c *call) error {
	in := api.ByChannel{Channel: c.args[0]}
	return list(c, api.ListChannelMembers, in, "No members.", "NAME ROLE KEY", func(m api.ChannelMember) []string {
		return []string{nameOf(m.Person), m.Role, m.Npub}
	})
}
