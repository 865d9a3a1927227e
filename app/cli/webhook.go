package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/workflow"
)

func webhookCommand(a *app) *cobra.Command {
	onID := func(use, short string, work func(*call) error) *cobra.Command {
		return command(use+" WEBHOOK", short, a.run(work))
	}
	cmd := group("webhook", "Let scripts and services post to a channel, and manage workflows",
		createWebhookCommand(a),
		command("list", "List webhooks and other workflows", a.run(listWorkflows)),
		onID("rotate", "Replace the secret and print the new one, once", func(c *call) error {
			return show(c, api.RotateWebhook, api.ByID{ID: c.args[0]}, describeSaved)
		}),
		onID("test", "Start a run; a webhook posts a test message", testWorkflow),
		onID("runs", "List recent runs with their steps", listRuns),
		callsCommand(a),
		onID("disable", "Stop it until it is enabled", func(c *call) error {
			in := api.WorkflowSwitch{ID: c.args[0], Enabled: false}
			return do(c, api.EnableWorkflow, in, "It is disabled.")
		}),
		onID("enable", "Let it run again", func(c *call) error {
			in := api.WorkflowSwitch{ID: c.args[0], Enabled: true}
			return do(c, api.EnableWorkflow, in, "It is enabled.")
		}),
		onID("take-over", "Make this computer its owner; the URL and secret stay", func(c *call) error {
			return do(c, api.TakeOverWorkflow, api.ByID{ID: c.args[0]}, "This computer owns it.")
		}),
		onID("delete", "Delete it and its runs; its messages stay", func(c *call) error {
			return do(c, api.DeleteWorkflow, api.ByID{ID: c.args[0]}, "It is deleted.")
		}),
		onID("show", "Print its definition in YAML", showWorkflow),
		addWorkflowCommand(a),
		command("edit WEBHOOK FILE", "Replace its definition; this computer becomes its owner", a.run(editWorkflow)),
		checkWorkflowCommand(a),
		decideCommand(a, "approve", "Let a run that waits for approval go on", true),
		decideCommand(a, "deny", "Cancel a run that waits for approval", false),
	)
	cmd.Aliases = []string{"workflow"}
	return cmd
}

// describeSaved says what was saved, and its secret if it has a new one.
func describeSaved(saved api.Saved) string {
	if saved.Secret == "" {
		return "Saved workflow " + saved.ID + "."
	}

	reach := ""
	if !saved.Public {
		reach = "\nThis relay has no public URL, so cloud services such as GitHub cannot reach it."
	}

	const text = `ID:     %s
URL:    %s
Secret: %s

%s

For a sender made for Slack or Mattermost: %s
For one made for Discord: %s

The secret is not shown again.%s`
	return fmt.Sprintf(text, saved.ID, saved.URL, saved.Secret, saved.Curl, saved.SlackURL, saved.DiscordURL, reach)
}

func channelFlag(cmd *cobra.Command, into *string) {
	cmd.Flags().StringVar(into, "channel", "", "the channel's `name` or id; this computer joins it")
	_ = cmd.MarkFlagRequired("channel") // it fails only for a flag that is not defined
}

func createWebhookCommand(a *app) *cobra.Command {
	var in api.NewWebhook
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Make a webhook and print its URL and secret, once",
		Example: `  skep webhook create Deploys --channel general
  skep webhook create GitHub --channel dev --text '{{trigger.sender.login}} pushed to {{trigger.repository.name}}'`,
		RunE: a.run(func(c *call) error {
			in.Name = c.args[0]
			return show(c, api.CreateWebhook, in, describeSaved)
		}),
	}
	channelFlag(cmd, &in.Channel)
	cmd.Flags().StringVar(&in.Text, "text", "", "the message's `template` (default: the caller's text, or a summary)")
	return cmd
}

func addWorkflowCommand(a *app) *cobra.Command {
	var channel string
	cmd := command("add FILE", "Make a workflow from a definition in YAML", a.run(func(c *call) error {
		yaml, _, err := readDefinition(c.args[0])
		if err != nil {
			return err
		}
		return show(c, api.CreateWorkflow, api.NewWorkflow{Channel: channel, YAML: yaml}, describeSaved)
	}))
	channelFlag(cmd, &channel)
	return cmd
}

func editWorkflow(c *call) error {
	yaml, _, err := readDefinition(c.args[1])
	if err != nil {
		return err
	}
	return show(c, api.EditWorkflow, api.WorkflowEdit{ID: c.args[0], YAML: yaml}, describeSaved)
}

func checkWorkflowCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "check FILE", Short: "Check a definition, and print when a schedule would fire",
		RunE: func(cmd *cobra.Command, args []string) error {
			_, checked, err := readDefinition(args[0])
			if err != nil {
				return err
			}

			zone, err := time.LoadLocation(checked.Timezone)
			if err != nil {
				return err
			}

			lines := []string{"The definition is valid."}
			for _, at := range checked.NextTimes {
				lines = append(lines, time.Unix(at, 0).In(zone).Format("Fires Monday 2006-01-02 15:04:05 MST"))
			}
			return a.printer(cmd).say(checked, "%s", strings.Join(lines, "\n"))
		},
	}
}

// readDefinition returns a file's YAML, or all its faults as a compiler would list them.
func readDefinition(path string) (string, workflow.Checked, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", workflow.Checked{}, err
	}

	yaml, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return "", workflow.Checked{}, err
	}

	checked := workflow.CheckNew(yaml, time.Now())
	for _, p := range checked.Problems {
		err = errors.Join(err, fmt.Errorf("%s:%d:%d: %s", path, p.Line, p.Column, plain(p.Message)))
	}
	return yaml, checked, err
}

// showWorkflow needs no plain: a definition that parsed holds no control character that could steer a terminal.
func showWorkflow(c *call) error {
	return show(c, api.GetWorkflow, api.ByID{ID: c.args[0]}, func(w api.Workflow) string {
		return strings.TrimSuffix(w.YAML, "\n")
	})
}

func listWorkflows(c *call) error {
	workflows, err := api.ListWorkflows.Call(c.ctx, c, nil)
	if err != nil {
		return err
	}
	status, err := api.GetStatus.Call(c.ctx, c, nil)
	if err != nil {
		return err
	}

	const empty = `No webhooks. Make one with "skep webhook create NAME --channel general".`
	const header = "NAME TRIGGER CHANNEL STATE LAST-RUN OWNER ID NOTE"
	return table(c.printer, workflows, empty, header, func(w api.Workflow) []string {
		last := "never"
		if w.LastRunAt != nil {
			last = when(*w.LastRunAt) + " " + string(w.LastRunStatus)
		}
		owner := cmp.Or(w.Owner.Name, w.Owner.Npub[:16]+"…")
		if w.Owner.Pubkey == status.HostPubkey {
			owner = "this computer"
		}
		return []string{w.Name, string(w.Trigger), w.ChannelName, string(w.State), last, owner, w.ID, workflowNote(w)}
	})
}

func workflowNote(w api.Workflow) string {
	switch {
	case w.Reason != "":
		return w.Reason
	case len(w.Warnings) > 0:
		return strings.Join(w.Warnings, "; ")
	case w.SecretInURLAt != nil:
		return "called with the secret in its URL, which proxies log"
	case w.Waiting > 0:
		return fmt.Sprintf("%d waiting for approval", w.Waiting)
	case len(w.NextTimes) > 0:
		return "next " + when(w.NextTimes[0])
	}
	return ""
}
