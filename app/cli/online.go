package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/settings"
)

func onlineCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "online", Short: "List who is online, with their messages in the last minute and hour",
		RunE: a.run(func(c *call) error {
			activity, err := api.GetActivity.Call(c.ctx, c, nil)
			if err != nil {
				return err
			}
			if c.json {
				return c.say(activity, "")
			}
			const empty = "Nobody is online."
			const header = "NAME IS SOCKETS MINUTE HOUR KEY"
			return table(c.printer, activity.Online, empty, header, func(o api.Online) []string {
				kind := "person"
				if o.Agent {
					kind = "agent"
				}
				if o.Paused || o.Agent && activity.AgentsPaused {
					kind += ", paused"
				}
				return []string{
					nameOf(o.Person),
					kind, strconv.Itoa(o.Connections), strconv.Itoa(o.LastMinute), strconv.Itoa(o.LastHour), o.Npub,
				}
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
			if all && len(args) == 0 || !all && len(args) == 1 {
				return nil
			}
			return errUsage(cmd)
		},
		RunE: a.run(func(c *call) error {
			if all {
				change := map[string]any{settings.AgentsPaused.Name: paused}
				return do(c, api.ChangeSettings, change, "%s all agents.", done)
			}
			return show(c, api.SetPaused, api.PauseChange{Key: c.args[0], Paused: paused}, func(who api.Person) string {
				return fmt.Sprintf("%s %s.", done, who.Npub)
			})
		}),
	}
	cmd.Flags().BoolVar(&all, "all-agents", false,
		fmt.Sprintf("%s every key that has an owner, in every community", verb))
	return cmd
}
