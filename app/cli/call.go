package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
)

// call is one run of a command that talks to the control API.
type call struct {
	*client.Client
	printer
	ctx  context.Context
	args []string
	yes  bool // whether to go on without asking
}

// run makes a cobra RunE of work, with a client that is open while work runs.
func (a *app) run(work func(c *call) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		opts, err := a.options(cmd)
		if err != nil {
			return err
		}
		operator, err := client.Connect(cmd.Context(), opts)
		if err != nil {
			return err
		}
		operator.Community = a.community
		return errors.Join(work(&call{operator, a.printer(cmd), cmd.Context(), args, a.yes}), operator.Close())
	}
}

// send makes a call. If that can bring about more than it is for, it says so first.
func send[In, Out any](c *call, e api.Endpoint[In, Out], in In) (out Out, _ error) {
	if control.HasConsequences(e.Declaration) {
		consequences, err := e.Consequences(c.ctx, c, in)
		if err != nil {
			return out, err
		}
		if err := c.warn(consequences); err != nil {
			return out, err
		}
	}

	return e.Call(c.ctx, c, in)
}

// do sends a call whose output is of no use, and says that it is done.
func do[In, Out any](c *call, e api.Endpoint[In, Out], in In, format string, args ...any) error {
	if _, err := send(c, e, in); err != nil {
		return err
	}
	return c.done(format, args...)
}

// show sends a call, and prints its output: as JSON, or in words.
func show[In, Out any](c *call, e api.Endpoint[In, Out], in In, words func(Out) string) error {
	out, err := send(c, e, in)
	if err != nil {
		return err
	}
	return c.say(out, "%s", words(out))
}

// list sends a call, and prints its output as table does.
func list[In, T any](c *call, e api.Endpoint[In, []T], in In, empty, header string, row func(T) []string) error {
	items, err := send(c, e, in)
	if err != nil {
		return err
	}
	return table(c.printer, items, empty, header, row)
}
