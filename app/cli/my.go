package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/member/client"
)

// myCommand holds what a member does to things for which "skep channel" and its like are the operator's commands.
func myCommand(a *app) *cobra.Command {
	return group("my", "Manage the messages and channels of the key in BUZZ_PRIVATE_KEY",
		group("message", "Edit or delete this key's messages", editMessageCommand(a), deleteMessageCommand(a)),
		group("channel", "List, join and make channels as this key",
			myChannelsCommand(a), joinChannelCommand(a), createMyChannelCommand(a), addToMyChannelCommand(a)))
}

func editMessageCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "edit ID [TEXT…]", Short: "Replace a message's text with TEXT or stdin; its files stay",
		RunE: a.asMember(func(cmd *cobra.Command, c *client.Client, args []string) error {
			text, err := messageText(args[1:])
			if err != nil {
				return err
			}

			sent, err := c.Edit(cmd.Context(), args[0], text)
			if err != nil {
				return err
			}
			return a.printer(cmd).sent(sent)
		}),
	}
}

func deleteMessageCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "delete ID", Short: "Delete a message",
		RunE: a.asMember(func(cmd *cobra.Command, c *client.Client, args []string) error {
			if err := c.Delete(cmd.Context(), args[0]); err != nil {
				return err
			}
			return a.printer(cmd).done("Deleted.")
		}),
	}
}

func reactCommand(a *app) *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use: "react ID EMOJI", Short: "Put an emoji on a message, as the key in BUZZ_PRIVATE_KEY",
		RunE: a.asMember(func(cmd *cobra.Command, c *client.Client, args []string) error {
			change, done := c.React, "Added %s."
			if remove {
				change, done = c.RemoveReaction, "Removed %s."
			}

			if err := change(cmd.Context(), args[0], args[1]); err != nil {
				return err
			}
			return a.printer(cmd).done(done, plain(args[1]))
		}),
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "take the emoji off again")
	return cmd
}

func myChannelsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the channels and direct conversations that this key can read",
		RunE: a.asMember(func(cmd *cobra.Command, c *client.Client, _ []string) error {
			channels, err := c.Channels(cmd.Context())
			if err != nil {
				return err
			}
			return table(a.printer(cmd), channels, "No channels.", "NAME TYPE STATE ID", myChannelRow)
		}),
	}
}

func myChannelRow(ch client.Channel) []string {
	name, state := ch.Name, []string{"open"}
	if len(ch.With) > 0 {
		name = directTo(ch.With)
	}
	if ch.Private {
		state[0] = "private"
	}
	if ch.Joined {
		state = append(state, "joined")
	}
	if ch.Archived {
		state = append(state, "archived")
	}
	return []string{name, string(ch.Type), strings.Join(state, ", "), ch.ID}
}

func joinChannelCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "join CHANNEL", Short: "Join an open channel",
		RunE: a.asMember(func(cmd *cobra.Command, c *client.Client, args []string) error {
			ch, err := c.JoinChannel(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return a.printer(cmd).say(ch, "Joined #%s.", plain(ch.Name))
		}),
	}
}

func createMyChannelCommand(a *app) *cobra.Command {
	var wanted client.NewChannel
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Make a channel that this key owns",
		RunE: a.asMember(func(cmd *cobra.Command, c *client.Client, args []string) error {
			wanted.Name = args[0]
			ch, err := c.CreateChannel(cmd.Context(), wanted)
			if err != nil {
				return err
			}
			return a.printer(cmd).say(ch, "Created #%s.", plain(ch.Name))
		}),
	}

	cmd.Flags().StringVar(&wanted.About, "about", "", "a `text` that says what it is for")
	cmd.Flags().BoolVar(&wanted.Private, "private", false, "let only its members read it")
	cmd.Flags().StringArrayVar(&wanted.Members, "member", nil,
		"add the member with this `name` or key; repeat for more")
	return cmd
}

func addToMyChannelCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "add-member CHANNEL NAME…", Short: "Add members to a channel, by their names or keys",
		RunE: a.asMember(func(cmd *cobra.Command, c *client.Client, args []string) error {
			ch, err := c.AddMembers(cmd.Context(), args[0], args[1:])
			if err != nil {
				return err
			}
			return a.printer(cmd).say(ch, "Added to #%s.", plain(ch.Name))
		}),
	}
}
