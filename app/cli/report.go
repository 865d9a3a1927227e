package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/moderation"
)

func reportCommand(a *app) *cobra.Command {
	return group("report", "Read and resolve what members have reported",
		listReportsCommand(a), resolveReportCommand(a))
}

func listReportsCommand(a *app) *cobra.Command {
	var all bool
	cmd := command("list", "List the open reports, newest first", a.run(func(c *call) error {
		status, empty := moderation.Open, "No open reports."
		if all {
			status, empty = "", "No reports."
		}
		reports, err := api.ListReports.Call(c.ctx, c, api.ReportQuery{Status: status})
		if err != nil {
			return err
		}
		defer noteCut(len(reports), moderation.MaxListed)
		return paragraphs(c.printer, reports, empty, describeReport)
	}))
	cmd.Flags().BoolVar(&all, "all", false, "list the closed ones too")
	return cmd
}

func describeReport(r api.Report) [][]string {
	rows := [][]string{
		{"Report", r.ID},
		{"Status", fmt.Sprintf("%s, sent %s", r.Status, when(r.CreatedAt))},
		{"From", called(r.Reporter)},
		{"About", called(r.Accused)},
		{"For", strings.TrimSuffix(r.Type+": "+r.Note, ": ")},
	}
	if r.Channel != "" {
		rows = append(rows, []string{"Channel", r.Channel})
	}
	switch {
	case r.File != nil:
		file := cmp.Or(r.File.Filename, r.File.Type) + ", " + byteSize(r.File.Size)
		rows = append(rows, []string{"File", file}, []string{"Link", r.File.URL})
	case r.About == moderation.AboutFile:
		rows = append(rows, []string{"File", "(deleted)"})
	case r.Text != nil:
		rows = append(rows, []string{"Message", *r.Text})
	case r.About == moderation.AboutEvent:
		rows = append(rows, []string{"Message", "(deleted)"})
	}
	if o := r.Outcome; o != nil {
		closed := when(o.ClosedAt) + " by " + cmp.Or(o.By.Name, o.By.Npub)
		outcome := strings.TrimSuffix(o.Text+": "+o.Reason, ": ")
		rows = append(rows, []string{"Outcome", outcome}, []string{"Closed", closed})
	}
	return rows
}

func resolveReportCommand(a *app) *cobra.Command {
	var flags penaltyFlags
	cmd := &cobra.Command{
		Use: "resolve ID dismiss|delete|timeout|ban", Short: "Carry out a decision, and tell the reporter",
		RunE: a.run(func(c *call) error {
			decision := strings.ToLower(strings.TrimSpace(c.args[1]))
			penalty, err := flags.penalty(decision)
			if err != nil {
				return err
			}
			in := api.Resolution{ID: c.args[0], Decision: moderation.Decision(decision), Penalty: penalty}
			return do(c, api.ResolveReport, in, "Closed report %s: %s.", c.args[0], decision)
		}),
	}
	flags.addTo(cmd)
	return cmd
}

func feedbackCommand(a *app) *cobra.Command {
	return command("feedback", "Read what members sent from their app's feedback form", a.run(func(c *call) error {
		all, err := api.ListFeedback.Call(c.ctx, c, nil)
		if err != nil {
			return err
		}
		defer noteCut(len(all), moderation.MaxListed)
		return paragraphs(c.printer, all, "No feedback.", func(f api.Feedback) [][]string {
			return [][]string{
				{"From", called(f.From)}, {"Sent", when(f.CreatedAt) + " " + f.Category}, {"Text", f.Text},
			}
		})
	}))
}
