package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

const unseenDependents = "Apps, agents, git remotes and webhook callers that were given this address need another.\n" +
	"A browser that has not moved its key from there needs a rejoin link."

func removeHostCommand(a *app) *cobra.Command {
	var dryRun, yes bool
	cmd := &cobra.Command{
		Use: "remove HOST", Short: "Stop answering at an address", Args: exactly(1),
		Long: "Stop answering at an address. What depends on it is listed first and, in a terminal,\nyou are asked.",
		RunE: a.run(func(c *call) error {
			host := api.ByHost{Host: c.args[0]}
			d, err := api.ListHostDependents.Call(c.ctx, c, host)
			if err != nil {
				return err
			}
			if dryRun {
				return c.say(d, "%s", describeHostDependents(d))
			}

			fmt.Fprintln(os.Stderr, describeHostDependents(d))
			if !yes && isatty.IsTerminal(os.Stdin.Fd()) && !confirmRemoval() {
				return errors.New("the address was not removed")
			}

			if err := api.RemoveHost.Do(c.ctx, c, host); err != nil {
				return err
			}
			return c.done("Removed %s.", host.Host)
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only list what depends on it")
	cmd.Flags().BoolVar(&yes, "yes", false, "ask nothing")
	return cmd
}

func describeHostDependents(d api.HostDependents) string {
	var rows [][]string
	if d.Preferred {
		rows = append(rows, []string{"  new links", "it is the preferred address"})
	}
	for _, person := range d.Connected {
		rows = append(rows, []string{"  connected", cmp.Or(person.Name, person.Npub)})
	}
	for _, label := range d.Invites {
		rows = append(rows, []string{"  open invite", label})
	}
	if d.Files > 0 {
		rows = append(rows, []string{"  posted files", fmt.Sprintf("%d, which only Skep's chat will show", d.Files)})
	}

	if len(rows) == 0 {
		return unseenDependents
	}
	return "These depend on it:\n" + columns(rows) + "\n" + unseenDependents
}

func confirmRemoval() bool {
	fmt.Fprint(os.Stderr, "Remove it? [y/N] ")
	line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of input is no answer
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes"
}
