package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func channelCommand(a *app) *cobra.Command {
	return group("channel", "Create, list, archive and delete channels; a CHANNEL is a name or an id",
		createChannelCommand(a),
		&cobra.Command{Use: "list", Short: "List channels", Args: exactly(0), RunE: a.run(listChannels)},
		&cobra.Command{
			Use: "archive CHANNEL", Short: "Keep a channel readable, but let nobody post", Args: exactly(1),
			RunE: a.run(func(c *call) error {
				in := api.ArchiveChange{Channel: c.args[0], Archived: true}
				return c.sayChannel("Archived")(warnAndCall(c, api.SetArchived, in))
			}),
		},
		&cobra.Command{
			Use: "unarchive CHANNEL", Short: "Bring an archived channel back", Args: exactly(1),
			RunE: a.run(func(c *call) error {
				in := api.ArchiveChange{Channel: c.args[0], Archived: false}
				return c.sayChannel("Unarchived")(api.SetArchived.Call(c.ctx, c, in))
			}),
		},
		deleteChannelCommand(a),
		&cobra.Command{
			Use: "members CHANNEL", Short: "List a channel's members", Args: exactly(1),
			RunE: a.run(listChannelMembers),
		},
		addToChannelCommand(a),
		&cobra.Command{
			Use: "remove-member CHANNEL KEY", Short: "Take a member out of a channel", Args: exactly(2),
			RunE: a.run(func(c *call) error {
				in := api.ChannelKey{Channel: c.args[0], Key: c.args[1]}
				return c.sayChannel("Removed from")(warnAndCall(c, api.RemoveFromChannel, in))
			}),
		},
	)
}

// sayChannel returns a function that reports what a call did to a channel.
func (c *call) sayChannel(did string) func(api.Channel, error) error {
	return func(ch api.Channel, err error) error {
		if err != nil {
			return err
		}
		return c.say(ch, "%s #%s (%s).", did, plain(ch.Name), ch.ID)
	}
}

func createChannelCommand(a *app) *cobra.Command {
	var in api.NewChannel
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Create a channel", Args: exactly(1),
		Example: `  skep channel create releases --about "What shipped"`,
		RunE: a.run(func(c *call) error {
			in.Name = c.args[0]
			return c.sayChannel("Created")(api.CreateChannel.Call(c.ctx, c, in))
		}),
	}
	cmd.Flags().BoolVar(&in.Private, "private", false, "let only those who are added find and read it")
	cmd.Flags().StringVar(&in.About, "about", "", "what the channel is for")
	return cmd
}

func deleteChannelCommand(a *app) *cobra.Command {
	return askingForYes(&cobra.Command{
		Use: "delete CHANNEL", Short: "Delete a channel with its messages and files; its webhooks stop", Args: exactly(1),
		RunE: a.run(func(c *call) error {
			return c.sayChannel("Deleted")(api.DeleteChannel.Call(c.ctx, c, api.ByChannel{Channel: c.args[0]}))
		}),
	})
}

func addToChannelCommand(a *app) *cobra.Command {
	var role string
	cmd := &cobra.Command{
		Use: "add-member CHANNEL KEY", Short: "Add a member to a channel, or change their role there", Args: exactly(2),
		Example: `  skep channel add-member releases Ada --role admin`,
		RunE: a.run(func(c *call) error {
			in := api.ChannelRole{Channel: c.args[0], Key: c.args[1], Role: role}
			return c.sayChannel("Added to")(warnAndCall(c, api.AddToChannel, in))
		}),
	}
	cmd.Flags().StringVar(&role, "role", "",
		"owner, admin, member, guest or bot (default: their present role, or member). Here guest only makes "+
			`git read-only; to hide other channels, see "skep member role"`)
	return cmd
}

func listChannels(c *call) error {
	channels, err := api.ListChannels.Call(c.ctx, c, nil)
	if err != nil {
		return err
	}
	return table(c.printer, channels, "No channels.", "NAME ACCESS MEMBERS ID", func(ch api.Channel) []string {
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
	members, err := api.ListChannelMembers.Call(c.ctx, c, api.ByChannel{Channel: c.args[0]})
	if err != nil {
		return err
	}
	return table(c.printer, members, "No members.", "NAME ROLE KEY", func(m api.ChannelMember) []string {
		return []string{nameOf(m.Person), m.Role, m.Npub}
	})
}
