package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func exportCommand(a *app) *cobra.Command {
	var what api.Selection
	var since string
	cmd := &cobra.Command{
		Use: "export", Short: "Print events as JSON Lines, or a channel as a transcript", Args: exactly(0),
		Long: "Print events as JSON Lines, oldest first, or a channel as a transcript.\n" +
			"A whole export holds private channels and direct messages, unencrypted.",
		Example: `  skep export > team.jsonl
  skep export --channel general --since 7d --format md`,
		RunE: a.run(func(c *call) (err error) {
			if what.Since, err = parseTime(since, time.Now()); err != nil {
				return fmt.Errorf("--since %w", err)
			}
			what.Format = strings.ToLower(strings.TrimSpace(what.Format))
			return c.Export(c.ctx, what, c.out)
		}),
	}
	cmd.Flags().StringVar(&what.Channel, "channel", "", "only the channel with this `name` or id")
	cmd.Flags().StringVar(&since, "since", "",
		"only from this `time` on: 2026-03-01, \"2026-03-01 14:30\", 7d, or Unix seconds")
	cmd.Flags().StringVar(&what.Format, "format", "jsonl", "jsonl, or md for a transcript of --channel")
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
