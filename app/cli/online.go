package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control"
)

func onlineCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "online", Short: "List who is online, with their messages in the last minute and hour", Args: exactly(0),
		RunE: a.run(func(c *call) error {
			activity, err := c.Activity(c.ctx)
			if err != nil {
				return err
			}
			if c.json {
				return c.say(activity, "")
			}
			return table(c.printer, activity.Online, "Nobody is online.", "KEY IS SOCKETS MINUTE HOUR NAME", func(o control.Online) []string {
				kind := "person"
				if o.Agent {
					kind = "agent"
				}
				if o.Paused || o.Agent && activity.AgentsPaused {
					kind += ", paused"
				}
				return []string{o.Npub, kind, strconv.Itoa(o.Connections), strconv.Itoa(o.LastMinute), strconv.Itoa(o.LastHour), o.Name}
			})
		}),
	}
}

func pauseCommand(a *app) *cobra.Command {
	return pausingCommand(a, true, "pause", "Stop a key and its agents from writing; they can still read", "Paused")
}

func resumeCommand(a *app) *cobra.Command {
	return pausingCommand(a, false, "resume", "Let a paused key write again", "Resumed")
}

func pausingCommand(a *app, paused bool, verb, short, done string) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: verb + " KEY|--all-agents", Short: short,
		Args: func(cmd *cobra.Command, args []string) error {
			if all {
				return exactly(0)(cmd, args)
			}
			return exactly(1)(cmd, args)
		},
		RunE: a.run(func(c *call) error {
			if all {
				return c.doneUnless(c.PauseAgents(c.ctx, paused), done+" all agents.")
			}
			who, err := c.Pause(c.ctx, c.args[0], paused)
			if err != nil {
				return err
			}
			return c.say(who, "%s %s.", done, who.Npub)
		}),
	}
	cmd.Flags().BoolVar(&all, "all-agents", false, fmt.Sprintf("%s every key that has an owner, in every community", verb))
	return cmd
}
