package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/reach"
)

// reachCommands are the three choices of who can reach the relay.
func reachCommands(a *app) []*cobra.Command {
	choose := func(audience api.Audience) func(*cobra.Command, []string) error {
		return a.run(func(c *call) error {
			sharing, err := warnAndCall(c, api.ChooseReach, api.ReachChoice{Reach: audience})
			if err != nil {
				return err
			}

			return printSharing(c, sharing)
		})
	}

	return []*cobra.Command{
		{
			Use: "computer", Short: "Let only this computer reach the relay",
			Args: exactly(0), RunE: choose(api.ThisComputer),
		},
		{
			Use: "network", Short: "Let this network reach it too; others there could read the traffic",
			Args: exactly(0), RunE: choose(api.ThisNetwork),
		},
		anywhereCommand(a),
	}
}

func anywhereCommand(a *app) *cobra.Command {
	choice := api.ReachChoice{Reach: api.Anywhere}
	cmd := &cobra.Command{
		Use: "anywhere", Short: "Let the internet reach it through Tailscale, which cannot read the traffic",
		Long: "Let the internet reach the relay through Tailscale, which cannot read the traffic.\n" +
			"It prints each step that needs you, and waits until the address answers.",
		Args: exactly(0),
	}
	cmd.RunE = a.run(func(c *call) error { return shareAnywhere(c, choice, cmd.ErrOrStderr()) })
	cmd.Flags().BoolVar(&choice.TailnetOnly, "tailnet-only", false, "let only your own tailnet reach it")
	cmd.Flags().BoolVar(&choice.EvenIfOpen, "yes", false, "go ahead even if the relay is open to everyone")

	return cmd
}

func shareAnywhere(c *call, choice api.ReachChoice, steps io.Writer) error {
	if err := api.ChooseReach.Do(c.ctx, c, choice); err != nil {
		return err
	}

	status, err := api.GetStatus.Call(c.ctx, c, nil)
	if err != nil {
		return err
	}

	if status.State == api.Running {
		err = awaitTailscale(c.ctx, c.Client, steps)
	}
	if c.ctx.Err() != nil {
		return errors.New(`Skep goes on by itself, and "skep share" says how far it is`) //nolint:staticcheck // a name
	}
	if err != nil {
		return err
	}

	sharing, err := api.GetSharing.Call(c.ctx, c, nil)
	if err != nil {
		return err
	}

	return printSharing(c, sharing)
}

// awaitTailscale prints each step once, until the address answers or Tailscale is off.
func awaitTailscale(ctx context.Context, c api.Client, out io.Writer) error {
	var printed []reach.Step
	for {
		addresses, err := api.GetSecureAddresses.Call(ctx, c, nil)
		if err != nil {
			return err
		}

		state := addresses.Tailscale
		if state == nil || state.Ready {
			return nil
		}

		if state.Step != nil && !slices.Contains(printed, *state.Step) {
			printed = append(printed, *state.Step)
			fmt.Fprintln(out, describeStep(*state.Step))
		}

		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func describeStep(step reach.Step) string {
	text := plain(strings.TrimSpace(step.Cause + " " + step.Fix))
	if step.Link != "" {
		text += "\n\n  " + plain(step.Link) + "\n"
	}

	return text
}

// describeAnywhere says who can reach each secure address and read its traffic, or what it waits for.
func describeAnywhere(s api.Sharing, running bool) (lines []string) {
	describe := func(state *reach.State, who string) {
		switch {
		case state == nil:
			return
		case !running:
			lines = append(lines, who+" can reach it once the relay runs.")
		case state.Ready:
			lines = append(lines, who+" can reach it at "+state.URL+". Nobody on the way can read the traffic.")
		default:
			lines = append(lines, who+" will be able to reach it, but cannot yet.")
		}

		if state.Step != nil {
			lines = append(lines, describeStep(*state.Step))
		}
	}

	const everyone = "Anyone on the internet"
	describe(s.Domain, everyone)
	if s.TailnetOnly {
		describe(s.Tailscale, "Your tailnet")
	} else {
		describe(s.Tailscale, everyone)
	}

	return lines
}
