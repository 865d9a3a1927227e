package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control"
)

func channelCommand(a *app) *cobra.Command {
	return group("channel", "Create, list and archive channels; a CHANNEL is a name or an id",
		createChannelCommand(a),
		&cobra.Command{Use: "list", Short: "List channels", Args: exactly(0), RunE: a.run(listChannels)},
		&cobra.Command{
			Use: "archive CHANNEL", Short: "Keep a channel readable, but let nobody post", Args: exactly(1),
			RunE: a.run(func(c *call) error { return c.sayChannel("Archived")(c.SetArchived(c.ctx, c.args[0], true)) }),
		},
		&cobra.Command{
			Use: "unarchive CHANNEL", Short: "Bring an archived channel back", Args: exactly(1),
			RunE: a.run(func(c *call) error { return c.sayChannel("Unarchived")(c.SetArchived(c.ctx, c.args[0], false)) }),
		},
		&cobra.Command{Use: "members CHANNEL", Short: "List a channel's members", Args: exactly(1), RunE: a.run(listSeats)},
		addToChannelCommand(a),
		&cobra.Command{
			Use: "remove-member CHANNEL KEY", Short: "Take a member out of a channel", Args: exactly(2),
			RunE: a.run(func(c *call) error {
				return c.sayChannel("Removed from")(c.RemoveFromChannel(c.ctx, c.args[0], c.args[1]))
			}),
		},
	)
}

// sayChannel returns a function that reports what a call did to a channel.
func (c *call) sayChannel(did string) func(control.Channel, error) error {
	return func(ch control.Channel, err error) error {
		if err != nil {
			return err
		}
		return c.say(ch, "%s #%s (%s).", did, plain(ch.Name), ch.ID)
	}
}

func createChannelCommand(a *app) *cobra.Command {
	var in control.NewChannel
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Create a channel", Args: exactly(1),
		Example: `  skep channel create releases --about "What shipped"`,
		RunE: a.run(func(c *call) error {
			in.Name = c.args[0]
			return c.sayChannel("Created")(c.CreateChannel(c.ctx, in))
		}),
	}
	cmd.Flags().BoolVar(&in.Private, "private", false, "let only those who are added find and read it")
	cmd.Flags().StringVar(&in.About, "about", "", "what the channel is for")
	return cmd
}

func addToChannelCommand(a *app) *cobra.Command {
	var role string
	cmd := &cobra.Command{
		Use: "add-member CHANNEL KEY", Short: "Add a member to a channel, or change their role there", Args: exactly(2),
		Example: `  skep channel add-member releases npub1… --role admin`,
		RunE: a.run(func(c *call) error {
			return c.sayChannel("Added to")(c.AddToChannel(c.ctx, c.args[0], c.args[1], role))
		}),
	}
	cmd.Flags().StringVar(&role, "role", "", "owner, admin, member, guest or bot (default: their present role, or member)")
	return cmd
}

func listChannels(c *call) error {
	channels, err := c.Channels(c.ctx)
	if err != nil {
		return err
	}
	return table(c.printer, channels, "No channels.", "ID ACCESS MEMBERS NAME", func(ch control.Channel) []string {
		access := "open"
		if ch.Private {
			access = "private"
		}
		if ch.Archived {
			access += ", archived"
		}
		return []string{ch.ID, access, strconv.Itoa(ch.Members), ch.Name}
	})
}

func listSeats(c *call) error {
	seats, err := c.ChannelMembers(c.ctx, c.args[0])
	if err != nil {
		return err
	}
	return table(c.printer, seats, "No members.", "KEY ROLE NAME", func(seat control.ChannelMember) []string {
		return []string{seat.Npub, seat.Role, seat.Name}
	})
}
