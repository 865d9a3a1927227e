package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func callsCommand(a *app) *cobra.Command {
	var text string
	cmd := &cobra.Command{
		Use: "calls WEBHOOK", Short: "List its last calls, and the message that each makes", Args: exactly(1),
		Example: `  skep webhook calls Deploys --json
  skep webhook calls Deploys --text '{{trigger.sender.login}} pushed'`,
		RunE: a.run(func(c *call) error {
			calls, err := c.lastCalls(text)
			if err != nil {
				return err
			}

			return table(c.printer, calls, "No calls yet.", "CALLED SENDER MESSAGE NOTE", func(call api.Call) []string {
				message := strings.Join(strings.Fields(call.Message), " ")
				return []string{when(call.At), call.Sender, message, cmp.Or(call.Problem, call.Error)}
			})
		}),
	}
	cmd.Flags().StringVar(&text, "text", "", "a `template` to try in the place of its own; nothing is saved")
	return cmd
}

func (c *call) lastCalls(text string) ([]api.Call, error) {
	if text == "" {
		return api.ListCalls.Call(c.ctx, c, api.ByID{ID: c.args[0]})
	}

	preview, err := api.PreviewTemplate.Call(c.ctx, c, api.Template{ID: c.args[0], Text: text})
	return preview.Calls, err
}
