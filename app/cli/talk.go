package cli

import (
	"fmt"
	"os"

	"github.com/jonboulle/clockwork"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/member/client"
)

const defaultChannel = "general"

// variables returns where an identity is read: --env-file if there is one, or else the
// environment. Never both, or one agent's key could meet another's tag.
func (a *app) variables() (getenv func(string) string, err error) {
	if a.envFile == "" {
		return os.Getenv, nil
	}
	vars, err := config.ReadEnvFile(a.envFile)
	return func(name string) string { return vars[name] }, err
}

// asMember is run for a command that talks to a relay over the wire, and needs no data folder.
func (a *app) asMember(
	work func(cmd *cobra.Command, c *client.Client, args []string) error,
) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		getenv, err := a.variables()
		if err != nil {
			return err
		}
		id, err := client.ReadIdentity(getenv)
		if err != nil {
			return err
		}
		return work(cmd, client.New(id, clockwork.NewRealClock()), args)
	}
}

// tailing is one run of "skep tail".
type tailing struct {
	*app
	channel, thread, since   string
	mentions, replies, edits bool
	count                    uint
}

func tailCommand(a *app) *cobra.Command {
	t := &tailing{app: a}
	cmd := &cobra.Command{
		Use: "tail", Short: "Print messages as they come, as the key in BUZZ_PRIVATE_KEY", Args: exactly(0),
		Long: "Print messages as they come, in the channels that the key in BUZZ_PRIVATE_KEY is in.\n" +
			"After a lost connection it catches up, with no gap and no repeat.",
		Example: `  skep tail --since 1h
  skep tail --json --mentions | jq --unbuffered -r .content`,
		RunE: a.asMember(t.run),
	}
	cmd.Flags().StringVar(&t.channel, "channel", "", "follow only the channel with this `name` or id, or @Name")
	cmd.Flags().StringVar(&t.thread, "thread", "", "follow only the thread of the message with this `id`")
	cmd.Flags().BoolVar(&t.edits, "edits", false, "print a message again when it is edited")
	cmd.Flags().BoolVar(&t.replies, "replies", false, "print only replies to this key; with --mentions, those too")
	cmd.Flags().BoolVar(&t.mentions, "mentions", false, "print only others' mentions of this key, and direct messages")
	cmd.Flags().StringVar(&t.since, "since", "0", "start with the messages of the last `duration`, like 10m or 7d")
	cmd.Flags().UintVar(&t.count, "count", 0, "stop after this `number` of messages")
	return cmd
}

func (t *tailing) run(cmd *cobra.Command, c *client.Client, _ []string) error {
	ctx, out := cmd.Context(), t.printer(cmd)
	back, err := parseDuration(t.since)
	if err != nil {
		return fmt.Errorf("--since %w", err)
	}
	what := client.Following{Back: back.Abs(), Edits: t.edits, Lost: func(err error) {
		fmt.Fprintf(os.Stderr, "skep: %s; connecting again\n", plain(err.Error()))
	}}
	place, err := c.FindPlace(ctx, t.channel, t.thread)
	if err != nil {
		return err
	}
	what.Channel = place.Channel
	feed := c.Follow(what)
	defer feed.Close()
	if err := feed.Open(ctx); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Listening to %s.\n", c.Relay)
	for printed := uint(0); ; {
		messages, err := feed.Next(ctx, 100, nil)
		switch {
		case err == nil:
		case ctx.Err() == nil:
			return err
		case t.count > 0:
			return fmt.Errorf("stopped after %d of %d messages", printed, t.count)
		default:
			return nil // a signal is how it ends
		}
		for _, m := range messages {
			if !place.Has(m) || !t.wants(m) {
				continue
			}
			if err := out.say(m, "%s", messageLine(m)); err != nil {
				return err
			}

			printed++
			if printed == t.count {
				return nil
			}
		}
	}
}

func (t *tailing) wants(m client.Message) bool {
	return !t.mentions && !t.replies || t.mentions && m.Mention || t.replies && m.AnswersMe
}
