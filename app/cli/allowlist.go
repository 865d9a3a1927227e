package cli

import (
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func allowlistCommand(a *app) *cobra.Command {
	return group("allowlist", `Edit the keys that may connect while the setting "allowlist" is on`,
		&cobra.Command{
			Use: "add KEY", Short: "Put a key on the allowlist", Args: exactly(1),
			RunE: a.run(func(c *call) error {
				p, err := api.Allow.Call(c.ctx, c, api.NewAllowed{Key: c.args[0]})
				if err != nil {
					return err
				}
				return c.say(p, "%s is on the allowlist.", called(p))
			}),
		},
		&cobra.Command{
			Use: "remove KEY", Short: "Take a key off the allowlist", Args: exactly(1),
			RunE: a.run(func(c *call) error {
				if _, err := warnAndCall(c, api.Disallow, api.ByKey{Key: c.args[0]}); err != nil {
					return err
				}
				return c.done("%s is off the allowlist.", c.args[0])
			}),
		},
		&cobra.Command{
			Use: "list", Short: "List the allowlist", Args: exactly(0),
			RunE: a.run(func(c *call) error {
				people, err := api.ListAllowed.Call(c.ctx, c, nil)
				if err != nil {
					return err
				}
				return table(c.printer, people, "The allowlist is empty.", "NAME KEY", func(p api.Person) []string {
					return []string{nameOf(p), p.Npub}
				})
			}),
		},
	)
}
