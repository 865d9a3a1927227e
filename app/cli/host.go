package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func hostCommand(a *app) *cobra.Command {
	return group("host", "Edit the addresses that a community answers to",
		addHostCommand(a),
		removeHostCommand(a),
		command("list", "List a community's addresses", a.run(func(c *call) error {
			return list(c, api.ListHosts, nil, "", hostHeader, hostRow)
		})),
	)
}

func addHostCommand(a *app) *cobra.Command {
	var preferred bool
	cmd := &cobra.Command{
		Use: "add URL", Short: "Answer at one more address, such as a proxy's",
		Example: "  skep host add https://relay.example.com --preferred",
		RunE: a.run(func(c *call) error {
			return list(c, api.AddHost, api.NewHost{URL: c.args[0], Preferred: preferred}, "", hostHeader, hostRow)
		}),
	}
	cmd.Flags().BoolVar(&preferred, "preferred", false, "use it in invite links")
	return cmd
}

func removeHostCommand(a *app) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use: "remove HOST", Short: "Stop answering at an address",
		Long: "Stop answering at an address. What depends on it is listed first and, in a terminal,\nyou are asked.",
		RunE: a.run(func(c *call) error {
			host := api.ByHost{Host: c.args[0]}
			if dryRun {
				return show(c, api.RemoveHost.Rehearsal(), host, plainLines)
			}
			return do(c, api.RemoveHost, host, "Removed %s.", host.Host)
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only list what depends on it")
	return cmd
}

const hostHeader = "HOST URL NOTES"

func hostRow(h api.Host) []string {
	var notes []string
	if h.Preferred {
		notes = append(notes, "preferred")
	}
	if h.Automatic {
		notes = append(notes, "automatic")
	}
	return []string{h.Host, h.URL, strings.Join(notes, ", ")}
}
