package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/member/client"
)

// inboxFlags say where a command that waits for messages starts.
type inboxFlags struct {
	since, cursor string
}

func (f *inboxFlags) add(cmd *cobra.Command, cursorDefault string) {
	flags := cmd.Flags()
	flags.StringVar(&f.since, "since", "0",
		"with no cursor yet, start with the messages of the last `duration`, like 10m or 7d")
	flags.StringVar(&f.cursor, "cursor", "", "keep its place in this `file`, and go on from there "+cursorDefault)
}

func (f *inboxFlags) open(ctx context.Context, c *client.Client, what client.Following) (*client.Inbox, error) {
	back, err := parseDuration(f.since)
	if err != nil {
		return nil, fmt.Errorf("--since %w", err)
	}

	what.Back = back.Abs()
	what.Lost = func(err error) { fmt.Fprintf(os.Stderr, "skep: %s; connecting again\n", plain(err.Error())) }

	inbox, err := c.OpenInbox(ctx, what, f.cursor)
	if err != nil {
		return nil, err
	}

	fmt.Fprintf(os.Stderr, "Listening to %s.\n", c.Relay)
	return inbox, nil
}

// tailing is one run of "skep tail".
type tailing struct {
	*app
	inboxFlags
	channel, thread          string
	mentions, replies, edits bool
	count                    uint
}

func tailCommand(a *app) *cobra.Command {
	t := &tailing{app: a}
	cmd := &cobra.Command{
		Use: "tail", Short: "Print messages as they come, as the key in BUZZ_PRIVATE_KEY",
		Long: "Print messages as they come, in the channels that the key in BUZZ_PRIVATE_KEY is in.\n" +
			"After a lost connection it catches up, with no gap and no repeat. With --cursor, after a restart too.",
		Example: `  skep tail --since 1h
  skep tail --json --mentions --cursor scout.cursor | jq --unbuffered -r .content`,
		RunE: a.asMember(t.run),
	}
	t.add(cmd, "next time")
	cmd.Flags().StringVar(&t.channel, "channel", "", "follow only the channel with this `name` or id, or @Name")
	cmd.Flags().StringVar(&t.thread, "thread", "", "follow only the thread of the message with this `id`")
	cmd.Flags().BoolVar(&t.edits, "edits", false, "print a message again when it is edited")
	cmd.Flags().BoolVar(&t.replies, "replies", false, "print only replies to this key; with --mentions, those too")
	cmd.Flags().BoolVar(&t.mentions, "mentions", false, "print only others' mentions of this key, and direct messages")
	cmd.Flags().UintVar(&t.count, "count", 0, "stop after this `number` of messages")
	return cmd
}

func (t *tailing) run(cmd *cobra.Command, c *client.Client, _ []string) (err error) {
	ctx, out := cmd.Context(), t.printer(cmd)
	place, err := c.FindPlace(ctx, t.channel, t.thread)
	if err != nil {
		return err
	}

	inbox, err := t.open(ctx, c, client.Following{Channel: place.Channel, Edits: t.edits})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, inbox.Close()) }()

	var printed uint
	err = inbox.Each(ctx, func(m client.Message) (more bool, _ error) {
		if !place.Has(m) || !t.wants(m) {
			return true, nil
		}

		printed++
		return printed != t.count, out.say(m, "%s", messageLine(m))
	})

	switch {
	case err == nil, ctx.Err() == nil:
		return err
	case t.count > 0:
		return fmt.Errorf("stopped after %d of %d messages", printed, t.count)
	}
	return nil // a signal is how it ends
}

func (t *tailing) wants(m client.Message) bool {
	return !t.mentions && !t.replies || t.mentions && m.Mention || t.replies && m.AnswersMe
}
