package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func testWorkflow(c *call) error {
	started, err := api.TestWorkflow.Call(c.ctx, c, api.ByID{ID: c.args[0]})
	if err != nil {
		return err
	}
	return c.say(started, "Queued run %s. It goes ahead while Skep is running.", started.RunID)
}

func listRuns(c *call) error {
	runs, err := api.ListRuns.Call(c.ctx, c, api.ByID{ID: c.args[0]})
	if err != nil {
		return err
	}
	const header = "STARTED ORIGIN STATUS RUN QUESTION STEPS NOTE"
	return table(c.printer, runs, "No runs yet.", header, func(run api.Run) []string {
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
	cmd := &cobra.Command{
		Use: use + " RUN_OR_WEBHOOK", Short: short, Args: exactly(1),
		RunE: a.run(func(c *call) error {
			in.ID = c.args[0]
			return c.doneUnless(api.DecideRun.Do(c.ctx, c, in), "The run has its answer.")
		}),
	}
	cmd.Flags().StringVar(&in.Note, "note", "", "a `note` for the channel and for later steps")
	return cmd
}
