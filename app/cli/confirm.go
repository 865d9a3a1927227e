package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

// asks reports whether a person is there to see a question, and wants to be asked.
func (c *call) asks() bool {
	attended := isatty.IsTerminal(os.Stdin.Fd()) && isatty.IsTerminal(os.Stdout.Fd()) &&
		isatty.IsTerminal(os.Stderr.Fd())
	return attended && !c.json && !c.yes
}

// warn prints consequences, and asks whether to go on if a person is there to see the question.
func (c *call) warn(consequences []string) error {
	for _, sentence := range consequences {
		fmt.Fprintln(os.Stderr, plain(sentence))
	}

	if len(consequences) == 0 || !c.asks() {
		return nil
	}

	if !isYes(ask("Go on? [y/N] ")) {
		return errors.New("nothing was changed")
	}

	return nil
}

// ask returns the next line of stdin in lower case. The end of input is no answer.
func ask(question string) string {
	fmt.Fprint(os.Stderr, question)
	line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return strings.ToLower(strings.TrimSpace(line))
}

func isYes(answer string) bool { return answer == "y" || answer == "yes" }

var errNeedsYes = errors.New("this cannot be undone; add --yes to go ahead")

// askingForYes has a command that destroys something run only with --yes.
func askingForYes(cmd *cobra.Command) *cobra.Command {
	sure := cmd.Flags().Bool("yes", false, "confirm that the history is to be lost")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if !*sure {
			return errNeedsYes
		}
		return nil
	}

	return cmd
}

// withDryRun has a command make a call that may destroy history. It says first what will go,
// and then needs a yes: from a person at the terminal, or as --yes.
func withDryRun[In, Out any](
	a *app, cmd *cobra.Command, e api.Endpoint[In, Out], input func(*call) (In, error), words func(Out) string,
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
			return errNeedsYes
		}

		out, err := e.Call(c.ctx, c, in)
		if err != nil {
			return err
		}
		return c.say(out, "%s", words(out))
	})

	return cmd
}
