package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
)

func eraseMemberCommand(a *app) *cobra.Command {
	return withDryRun(a, &cobra.Command{
		Use: "erase KEY", Short: "Remove a person, with all that they wrote and uploaded", Args: exactly(1),
		Long: `Remove a person, with their messages, DMs, reactions, profile and files. Other people's replies stay.

It says first what will go, and afterwards which snapshots and backups still hold it.
It works for someone who has left, and for an agent.`,
		Example: `  skep member erase npub1… --dry-run
  skep member erase npub1… --yes`,
	}, api.EraseMember, func(c *call) (api.ByKey, error) { return api.ByKey{Key: c.args[0]}, nil }, sayErased)
}

func messageCommand(a *app) *cobra.Command {
	return group("message", "Delete a message, wherever it is", withDryRun(a, &cobra.Command{
		Use: "delete MESSAGE", Short: "Erase one message with its edits and files; give its link or id", Args: exactly(1),
		Example: `  skep message delete 'https://team.example.com/chat/#/…?message=…'
  skep message delete note1… --yes`,
	}, api.DeleteMessage, func(c *call) (api.ByMessage, error) {
		return api.ByMessage{Message: c.args[0]}, nil
	}, sayErased))
}

func sayErased(c *call, erased daemon.Erased) error {
	return c.say(erased, "Erased.\n%s", plainLines(erased.Notes))
}

// withDryRun has a command make a call that may destroy history. It says first what will go,
// and then needs a yes: from a person at the terminal, or as --yes.
func withDryRun[In, Out any](
	a *app, cmd *cobra.Command, e api.Endpoint[In, Out], input func(*call) (In, error), report func(*call, Out) error,
) *cobra.Command {
	dryRun := cmd.Flags().Bool("dry-run", false, "only say what would go")
	cmd.RunE = a.run(func(c *call) error {
		in, err := input(c)
		if err != nil {
			return err
		}
		losses, err := e.Consequences(c.ctx, c, in)
		if err != nil {
			return err
		}

		if *dryRun && len(losses) == 0 {
			return c.say(losses, "Nothing would go.")
		}
		if *dryRun {
			return c.say(losses, "%s", plainLines(losses))
		}

		if err := c.warn(losses); err != nil {
			return err
		}
		if len(losses) > 0 && !c.yes && !c.asks() {
			return errors.New("this cannot be undone; add --yes to go ahead")
		}

		out, err := e.Call(c.ctx, c, in)
		if err != nil {
			return err
		}
		return report(c, out)
	})

	return cmd
}

func plainLines(sentences []string) string {
	lines := make([]string, len(sentences))
	for i, sentence := range sentences {
		lines[i] = plain(sentence)
	}
	return strings.Join(lines, "\n")
}
