package cli

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/transfer"
)

func exportCommand(a *app) *cobra.Command {
	var what api.WholeExport
	var since, format string
	cmd := &cobra.Command{
		Use: "export", Short: "Print events, messages, a transcript, or all of one person's data",
		Long: `Print history, oldest first, in one of these formats:

  jsonl     signed events, which "skep import" takes
  messages  a line of JSON for each message, with names, thread, edits, reactions and files
  csv       the same for a spreadsheet
  md        a transcript of --channel
  zip       the events, the messages as CSV, and the uploaded files

A whole export holds private channels and direct messages, unencrypted.`,
		Example: `  skep export > team.jsonl
  skep export --channel general --since 7d --format md
  skep export --from baseline --format csv > baseline.csv
  skep export --author Ann > ann.zip`,
	}

	cmd.RunE = a.run(func(c *call) (err error) {
		if what.Since, err = parseTime(since, time.Now()); err != nil {
			return fmt.Errorf("--since %w", err)
		}
		if what.From, err = snapshotName(c, what.From); err != nil {
			return err
		}

		// A script's unset variable must not pass for everything.
		for _, name := range []string{"author", "from"} {
			if flag := cmd.Flag(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
				return fmt.Errorf("--%s is empty", name)
			}
		}

		what.Format = transfer.Format(strings.ToLower(strings.TrimSpace(format)))
		if what.ChosenFormat() == transfer.Zip && isatty.IsTerminal(os.Stdout.Fd()) {
			return errors.New(`this export is a zip file: add "> FILE.zip", or pick another --format`)
		}
		return c.Export(c.ctx, what, c.out)
	})

	flags := cmd.Flags()
	flags.StringVar(&what.Channel, "channel", "", "only the channel with this `name` or id")
	flags.StringVar(&what.Author, "author", "", "only what the person with this `key` or name wrote and uploaded")
	flags.StringVar(&since, "since", "",
		"only from this `time` on: 2026-03-01, \"2026-03-01 14:30\", 7d, or Unix seconds")
	flags.StringVar(&what.From, "from", "", "read a snapshot, what was set aside, or a saved copy, by `name` or path")
	flags.StringVar(&format, "format", "", "jsonl, messages, csv, md or zip (default: jsonl, or zip with --author)")
	return cmd
}

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly,
}

// parseTime reads a moment in the past as Unix seconds. One without a zone is local.
func parseTime(typed string, now time.Time) (int64, error) {
	text := strings.ToUpper(strings.Join(strings.Fields(typed), "T"))
	if text == "" || text == "0" {
		return 0, nil
	}
	// Fewer digits are more likely a year or a date, and more are milliseconds.
	if seconds, _ := strconv.ParseInt(text, 10, 64); seconds >= 1e8 && seconds < 1e10 {
		return seconds, nil
	}
	for _, layout := range timeLayouts {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return t.Unix(), nil
		}
	}
	if back, err := parseDuration(typed); err == nil {
		return now.Add(-back.Abs()).Unix(), nil
	}
	return 0, fmt.Errorf(`must be a date like 2026-03-01 or "2026-03-01 14:30", a duration like 7d, `+
		`or Unix seconds, not %q`, typed)
}
