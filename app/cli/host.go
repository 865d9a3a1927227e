package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func hostCommand(a *app) *cobra.Command {
	var preferred bool
	add := &cobra.Command{
		Use: "add URL", Short: "Answer at one more address, such as a proxy's", Args: exactly(1),
		Example: "  skep host add https://relay.example.com --preferred",
		RunE: a.run(func(c *call) error {
			hosts, err := warnAndCall(c, api.AddHost, api.NewHost{URL: c.args[0], Preferred: preferred})
			if err != nil {
				return err
			}
			return printHosts(c, hosts)
		}),
	}
	add.Flags().BoolVar(&preferred, "preferred", false, "use it in invite links")
	return group("host", "Edit the addresses that a community answers to", add,
		removeHostCommand(a),
		&cobra.Command{
			Use: "list", Short: "List a community's addresses", Args: exactly(0),
			RunE: a.run(func(c *call) error {
				hosts, err := api.ListHosts.Call(c.ctx, c, nil)
				if err != nil {
					return err
				}
				return printHosts(c, hosts)
			}),
		},
	)
}

func printHosts(c *call, hosts []api.Host) error {
	return table(c.printer, hosts, "", "HOST URL NOTES", func(h api.Host) []string {
		var notes []string
		if h.Preferred {
			notes = append(notes, "preferred")
		}
		if h.Automatic {
			notes = append(notes, "automatic")
		}
		return []string{h.Host, h.URL, strings.Join(notes, ", ")}
	})
}
