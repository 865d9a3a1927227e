package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func removeHostCommand(a *app) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use: "remove HOST", Short: "Stop answering at an address", Args: exactly(1),
		Long: "Stop answering at an address. What depends on it is listed first and, in a terminal,\nyou are asked.",
		RunE: a.run(func(c *call) error {
			host := api.ByHost{Host: c.args[0]}
			if !dryRun {
				_, err := warnAndCall(c, api.RemoveHost, host)
				return c.doneUnless(err, "Removed "+host.Host+".")
			}

			dependents, err := api.RemoveHost.Consequences(c.ctx, c, host)
			if err != nil {
				return err
			}

			var lines []string
			for _, sentence := range dependents {
				lines = append(lines, plain(sentence))
			}
			return c.say(dependents, "%s", strings.Join(lines, "\n"))
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only list what depends on it")
	return cmd
}
