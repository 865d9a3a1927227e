package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/moderation"
)

// restrictions are the endpoints of bans, or of timeouts.
type restrictions struct {
	list   api.Endpoint[api.None, []api.Restriction]
	add    api.Endpoint[api.NewRestriction, api.Restriction]
	remove api.Endpoint[api.ByKey, api.None]
}

func banCommand(a *app) *cobra.Command {
	bans := restrictions{api.ListBans, api.AddBan, api.RemoveBan}
	return bans.command(a, moderation.Ban, "Shut keys out, with their agents", "banned")
}

func timeoutCommand(a *app) *cobra.Command {
	timeouts := restrictions{api.ListTimeouts, api.AddTimeout, api.RemoveTimeout}
	return timeouts.command(a, moderation.Timeout, "Stop keys and their agents from writing for a while", "timed out")
}

func (calls restrictions) command(a *app, sanction moderation.Sanction, short, state string) *cobra.Command {
	var flags penaltyFlags
	add := &cobra.Command{
		Use: "add KEY", Short: "Start a " + sanction.Name + ", and tell the key why",
		Example: "  skep " + sanction.Name + ` add npub1… --for 7d --reason "spam"`,
		RunE: a.run(func(c *call) error {
			penalty, err := flags.penalty(sanction.Name)
			if err != nil {
				return err
			}
			r, err := send(c, calls.add, api.NewRestriction{Key: c.args[0], Penalty: penalty})
			if err != nil {
				return err
			}
			return c.say(r, "%s is %s until %s.", called(r.Person), state, until(r))
		}),
	}
	flags.addTo(add)
	return group(sanction.Name, short, add,
		command("remove KEY", "End a "+sanction.Name+" now", a.run(func(c *call) error {
			return do(c, calls.remove, api.ByKey{Key: c.args[0]}, "%s is no longer %s.", c.args[0], state)
		})),
		command("list", "List who is "+state, a.run(func(c *call) error {
			empty := "Nobody is " + state + "."
			const header = "NAME UNTIL KEY REASON"
			return list(c, calls.list, nil, empty, header, func(r api.Restriction) []string {
				return []string{nameOf(r.Person), until(r), r.Npub, r.Reason}
			})
		})),
	)
}

func until(r api.Restriction) string {
	if r.Until == nil {
		return "further notice"
	}
	return when(*r.Until)
}

type penaltyFlags struct{ duration, reason string }

func (f *penaltyFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.duration, "for", "",
		"a `duration` like 30m or 7d; without it a timeout lasts an hour, and a ban has no end")
	cmd.Flags().StringVar(&f.reason, "reason", "", "a `text` for the notice")
}

func (f *penaltyFlags) penalty(sanction string) (api.Penalty, error) {
	penalty, text := api.Penalty{Reason: f.reason}, f.duration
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
