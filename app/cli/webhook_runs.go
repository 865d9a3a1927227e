package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func testWorkflow(c *call) error {
	return show(c, api.TestWorkflow, api.ByID{ID: c.args[0]}, func(started api.Started) string {
		return fmt.Sprintf("Queued run %s. It goes ahead while Skep is running.", started.RunID)
	})
}

func listRuns(c *call) error {
	const header = "STARTED ORIGIN STATUS RUN QUESTION STEPS NOTE"
	return list(c, api.ListRuns, api.ByID{ID: c.args[0]}, "No runs yet.", header, func(run api.Run) []string {
		var steps []string
		for _, step := range run.Steps {
			steps = append(steps, step.ID+" "+string(step.Status))
		}

		question := run.Question
		if run.Answer != "" {
			question += " (" + run.Answer + ")"
		}

		return []string{
			when(run.CreatedAt), run.Origin, string(run.Status), run.ID, question, strings.Join(steps, ", "), run.Error,
		}
	})
}

func decideCommand(a *app, use, short string, approved bool) *cobra.Command {
	in := api.Decision{Approved: approved}
	cmd := command(use+" RUN_OR_WEBHOOK", short, a.run(func(c *call) error {
		in.ID = c.args[0]
		return do(c, api.DecideRun, in, "The run has its answer.")
	}))
	cmd.Flags().StringVar(&in.Note, "note", "", "a `note` for the channel and for later steps")
	return cmd
}

func callsCommand(a *app) *cobra.Command {
	var text string
	cmd := &cobra.Command{
		Use: "calls WEBHOOK", Short: "List its last calls, and the message that each makes",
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
