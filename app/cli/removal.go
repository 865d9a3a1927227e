package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func removeMemberCommand(a *app) *cobra.Command {
	var heir string
	var dryRun bool
	cmd := &cobra.Command{
		Use: "remove KEY", Short: "Remove a member and close their connections",
		Long: `Remove a member and close their connections.

Their agents lose access with them, their hooks stop, and channels that only they
own are left without an owner. These are listed first and, in a terminal, you are
offered a handover: the channels go to an heir, and the hooks to this computer.`,
		Example: `  skep member remove npub1… --dry-run
  skep member remove npub1… --hand-over-to host`,
		RunE: a.run(func(c *call) error {
			d, err := api.ListDependents.Call(c.ctx, c, api.ByKey{Key: c.args[0]})
			if err != nil {
				return err
			}
			text := describeDependents(d)
			if dryRun {
				return c.say(d, "%s", cmp.Or(text, "Nothing depends on them."))
			}
			if text != "" {
				fmt.Fprintln(os.Stderr, text)
			}
			// A script is never held up: a removal that waits leaves them their access.
			if text != "" && heir == "" && !c.yes && isatty.IsTerminal(os.Stdin.Fd()) {
				if heir, err = askForHeir(d); err != nil {
					return err
				}
				c.yes = true // one question is enough
			}
			return removeMember(c, d, heir)
		}),
	}
	cmd.Flags().StringVar(&heir, "hand-over-to", "",
		"give their channels to this `key`, or to \"host\" for this computer, which takes their hooks")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only list what depends on them")
	return cmd
}

func describeDependents(d api.Dependents) string {
	var rows [][]string
	for _, agent := range d.Agents {
		rows = append(rows, []string{"  agent", agent.Name, agent.Npub})
	}
	for _, hook := range d.Hooks {
		rows = append(rows, []string{"  hook", hook.Name, hook.ID})
	}
	for _, ch := range d.Channels {
		rows = append(rows, []string{"  channel", "#" + ch.Name, ch.ID})
	}
	if len(rows) == 0 {
		return ""
	}
	return "These depend on them:\n" + columns(rows)
}

// askForHeir returns whom to hand over to, or "" to remove without a handover.
func askForHeir(d api.Dependents) (string, error) {
	inheritance := len(d.Hooks)+len(d.Channels) > 0
	question := "Remove them, and their agents? [y/N] "
	if inheritance {
		question = `Hand over to whom? Give a name or key, "host" for this computer or "nobody"; nothing cancels: `
	}

	switch answer := ask(question); {
	case inheritance && answer == "nobody", !inheritance && isYes(answer):
		return "", nil
	case inheritance && answer != "":
		return answer, nil
	}
	return "", errors.New("nobody was removed")
}

func removeMember(c *call, d api.Dependents, heir string) error {
	in, text := api.Removal{Key: c.args[0]}, "Removed %s."
	if heir != "" {
		in.Heir, text = &heir, "Removed %s, and handed over their hooks and channels."
	}

	if _, err := send(c, api.RemoveMember, in); err != nil {
		return err
	}
	return c.say(d, text, in.Key)
}
