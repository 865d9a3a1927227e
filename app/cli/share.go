package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/app/reach/lan"
	"github.com/skep-relay/skep/relay/base/community"
)

func shareCommand(a *app) *cobra.Command {
	answer := func(shared bool) func(*cobra.Command, []string) error {
		return a.run(func(c *call) error {
			in := api.ShareAnswer{Network: strings.Join(c.args, ""), Shared: shared}
			sharing, err := api.Share.Call(c.ctx, c, in)
			if err != nil {
				return err
			}
			if err := printSharing(c, sharing); err != nil {
				return err
			}
			if shared && slices.ContainsFunc(sharing.Networks, func(n lan.Network) bool { return n.Problem != "" }) {
				return errors.New("the answer is saved, but Skep cannot share on every network that it should")
			}
			return nil
		})
	}
	choose := func(audience api.Audience) func(*cobra.Command, []string) error {
		return a.run(func(c *call) error {
			sharing, err := send(c, api.ChooseReach, api.ReachChoice{Reach: audience})
			if err != nil {
				return err
			}
			return printSharing(c, sharing)
		})
	}

	cmd := group("share", "Show or change where others can reach the relay",
		&cobra.Command{
			Use: "on [NETWORK]", Short: "Share on this network, now and whenever this computer is back on it",
			Example: "  skep share on\n  skep share on docker0", RunE: answer(true),
		},
		command("off [NETWORK]", "Stop sharing here, or on a network that is named", answer(false)),
		&cobra.Command{
			Use: "public URL", Short: "Set the public URL, and test that it leads back to this relay",
			Example: "  skep share public https://chat.example.org",
			RunE: a.run(func(c *call) error {
				change := map[string]any{config.PublicURL.Name: c.args[0]}
				if _, err := send(c, api.ChangeSettings, change); err != nil {
					return err
				}
				if err := testAddress(c, ""); err != nil {
					return fmt.Errorf("the public URL is saved, but %w", err)
				}
				return nil
			}),
		},
		command("test [URL]", "Test that the public URL, or another address, leads back to this relay",
			a.run(func(c *call) error { return testAddress(c, strings.Join(c.args, "")) })),
		command("computer", "Let only this computer reach the relay", choose(api.ThisComputer)),
		command("network", "Let this network reach it too; others there could read the traffic",
			choose(api.ThisNetwork)),
		anywhereCommand(a),
	)
	cmd.RunE = a.run(showSharing)
	return cmd
}

func testAddress(c *call, address string) error {
	return show(c, api.TestAddress, api.Address{URL: address}, func(reach doctor.Reach) string {
		text := reach.URL + " leads back to this relay."
		if !reach.Secure {
			text += "\nTraffic there is not encrypted, and Buzz's phone app takes only wss:// on a public name."
		}
		return text
	})
}

func printSharing(c *call, s api.Sharing) error {
	status, err := api.GetStatus.Call(c.ctx, c, nil)
	if err != nil {
		return err
	}
	lines := describeAnywhere(s, status.State == api.Running)
	switch {
	case s.Shared && status.State != api.Running:
		lines = append(lines, "Shared on this network once the relay runs. Links use "+s.URL)
	case s.Shared:
		lines = append(lines, "Shared on this network. Links use "+s.URL)
	case s.Asking:
		lines = append(lines,
			`Not shared on this network, which is new. Answer with "skep share on" or "skep share off".`)
	case s.Reach != api.Anywhere:
		lines = append(lines, `Not shared. To let others reach it: "skep share network" or "skep share anywhere".`)
	}
	if rows := networkRows(s); len(rows) > 0 {
		lines = append(lines, columns(slices.Insert(rows, 0, strings.Fields("INTERFACE ADDRESS SHARED NETWORK"))))
	}
	if !s.Everywhere && slices.ContainsFunc(s.Networks, func(n lan.Network) bool { return n.Unknown }) {
		lines = append(lines,
			"Behind an unknown router, a yes lasts until this computer leaves or sleeps, or Skep restarts.")
	}
	if s.ListensWidely {
		lines = append(lines, "The setting listen lets other computers connect, shared or not.")
	}
	if s.Shared && !s.Encrypted {
		lines = append(lines, "Traffic on this network is not encrypted, so others on it could read it.")
	}
	if (s.Shared || s.Tailscale != nil) && !s.KeepAwake {
		lines = append(lines, "Nobody can chat while this computer sleeps. To keep it awake when plugged in: "+
			"skep settings set keep-awake on")
	}
	return c.say(s, "%s", strings.Join(append(lines, s.Problems...), "\n"))
}

// networkRows lists the present networks, then the remembered ones that are not.
func networkRows(s api.Sharing) (rows [][]string) {
	word := map[bool]string{true: "yes", false: "no"}
	for _, n := range s.Networks {
		rows = append(rows, []string{n.Interface, n.Address.String(), word[n.Shared], n.ID})
	}
	for _, id := range slices.Sorted(maps.Keys(s.Remembered)) {
		if !slices.ContainsFunc(s.Networks, func(n lan.Network) bool { return n.ID == id }) {
			rows = append(rows, []string{"-", "-", word[s.Remembered[id]], id})
		}
	}
	return rows
}

// linkHint says, on a line of its own, what to do if an invite's link would not open
// for its guest.
func linkHint(c *call, link string) string {
	base, code, _ := strings.Cut(link, "/invite/")
	address, _ := community.ParseAddress(base)
	if address.IsLoopback() {
		return "\n" +
			`It works only on this computer. To invite someone on another, run "skep share on" or ` +
			`"skep share anywhere", and make a new one.`
	}
	s, _ := api.GetSharing.Call(c.ctx, c, nil) // The link is shown once, so nothing may keep it from being printed.
	i := slices.IndexFunc(s.Networks, func(n lan.Network) bool { return n.Shared && n.Problem == "" && !n.Virtual })
	if i < 0 || address.Name() != s.Name {
		return ""
	}

	byAddress := strings.Replace(base, s.Name, s.Networks[i].Address.String(), 1)
	return fmt.Sprintf("\nFor a device that cannot find .local names: %s/invite/%s", byAddress, code)
}

func anywhereCommand(a *app) *cobra.Command {
	choice := api.ReachChoice{Reach: api.Anywhere}
	cmd := &cobra.Command{
		Use: "anywhere", Short: "Let the internet reach it through Tailscale, which cannot read the traffic",
		Long: "Let the internet reach the relay through Tailscale, which cannot read the traffic.\n" +
			"It prints each step that needs you, and waits until the address answers.",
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

	return showSharing(c)
}

func showSharing(c *call) error {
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
