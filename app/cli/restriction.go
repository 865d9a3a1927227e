package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/relay/feature/moderation"
)

func banCommand(a *app) *cobra.Command {
	return sanctionCommand(a, moderation.Ban, "Shut keys out, with their agents", "banned")
}

func timeoutCommand(a *app) *cobra.Command {
	return sanctionCommand(a, moderation.Timeout, "Stop keys and their agents from writing for a while", "timed out")
}

func sanctionCommand(a *app, sanction moderation.Sanction, short, state string) *cobra.Command {
	var flags penaltyFlags
	add := &cobra.Command{
		Use: "add KEY", Short: "Start a " + sanction.Name + ", and tell the key why", Args: exactly(1),
		Example: "  skep " + sanction.Name + ` add npub1… --for 7d --reason "spam"`,
		RunE: a.run(func(c *call) error {
			penalty, err := flags.penalty(sanction.Name)
			if err != nil {
				return err
			}
			r, err := c.Impose(c.ctx, sanction, c.args[0], penalty)
			if err != nil {
				return err
			}
			return c.say(r, "%s is %s until %s.", r.Npub, state, until(r))
		}),
	}
	flags.addTo(add)
	return group(sanction.Name, short, add,
		&cobra.Command{
			Use: "remove KEY", Short: "End a " + sanction.Name + " now", Args: exactly(1),
			RunE: a.run(func(c *call) error {
				if err := c.Lift(c.ctx, sanction, c.args[0]); err != nil {
					return err
				}
				return c.done("%s is no longer %s.", c.args[0], state)
			}),
		},
		&cobra.Command{
			Use: "list", Short: "List who is " + state, Args: exactly(0),
			RunE: a.run(func(c *call) error {
				list, err := c.Restricted(c.ctx, sanction)
				if err != nil {
					return err
				}
				return table(c.printer, list, "Nobody is "+state+".", "KEY NAME UNTIL REASON", func(r control.Restriction) []string {
					return []string{r.Npub, r.Name, until(r), r.Reason}
				})
			}),
		},
	)
}

func until(r control.Restriction) string {
	if r.Until == nil {
		return "further notice"
	}
	return when(*r.Until)
}

type penaltyFlags struct{ duration, reason string }

func (f *penaltyFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.duration, "for", "", "a `duration` like 30m or 7d; without it a timeout lasts an hour, and a ban has no end")
	cmd.Flags().StringVar(&f.reason, "reason", "", "a `text` for the notice")
}

func (f *penaltyFlags) penalty(sanction string) (control.Penalty, error) {
	penalty, text := control.Penalty{Reason: f.reason}, f.duration
	if text == "" && sanction == moderation.Timeout.Name {
		text = "1h"
	}
	if text == "" {
		return penalty, nil
	}
	d, err := parseDuration(text)
	if err != nil {
		return penalty, fmt.Errorf("--for %w", err)
	}
	penalty.Seconds = new(int64(d.Seconds()))
	return penalty, nil
}
