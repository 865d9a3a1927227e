package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/mattn/go-isatty"

	"github.com/skep-relay/skep/app/control/api"
)

// warnAndCall says what else a call will bring about, and then makes it.
func warnAndCall[In, Out any](c *call, e api.Endpoint[In, Out], in In) (out Out, _ error) {
	consequences, err := e.Consequences(c.ctx, c, in)
	if err != nil {
		return out, err
	}
	if err := c.warn(consequences); err != nil {
		return out, err
	}

	return e.Call(c.ctx, c, in)
}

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

	fmt.Fprint(os.Stderr, "Go on? [y/N] ")
	line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of input is no answer
	if answer := strings.ToLower(strings.TrimSpace(line)); answer != "y" && answer != "yes" {
		return errors.New("nothing was changed")
	}

	return nil
}
