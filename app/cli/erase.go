package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
)

func eraseMemberCommand(a *app) *cobra.Command {
	return withDryRun(a, &cobra.Command{
		Use: "erase KEY", Short: "Remove a person, with all that they wrote and uploaded",
		Long: `Remove a person, with their messages, DMs, reactions, profile and files. Other people's replies stay.

It says first what will go, and afterwards which snapshots and backups still hold it.
It works for someone who has left, and for an agent.`,
		Example: `  skep member erase npub1… --dry-run
  skep member erase npub1… --yes`,
	}, api.EraseMember, func(c *call) (api.ByKey, error) { return api.ByKey{Key: c.args[0]}, nil }, describeErased)
}

func messageCommand(a *app) *cobra.Command {
	return group("message", "Delete a message, wherever it is", withDryRun(a, &cobra.Command{
		Use: "delete MESSAGE", Short: "Erase one message with its edits and files; give its link or id",
		Example: `  skep message delete 'https://team.example.com/chat/#/…?message=…'
  skep message delete note1… --yes`,
	}, api.DeleteMessage, func(c *call) (api.ByMessage, error) {
		return api.ByMessage{Message: c.args[0]}, nil
	}, describeErased))
}

func describeErased(erased daemon.Erased) string { return "Erased.\n" + plainLines(erased.Notes) }

func retentionCommand(a *app) *cobra.Command {
	return group("retention", "Delete messages and their files once they are old",
		setRetentionCommand(a),
		command("show", "Show for how long messages are kept", a.run(func(c *call) error {
			return show(c, api.GetRetention, nil, describeRetention)
		})),
		withDryRun(a, &cobra.Command{
			Use: "unset CHANNEL", Short: "Have a channel follow the community again",
		}, api.SetRetention, func(c *call) (api.RetentionChange, error) {
			return retentionOf(c.args[0], nil)
		}, describeRetention),
	)
}

func setRetentionCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "set DAYS", Short: `Keep messages for that many days, or with "off" for ever`,
		Long: `Keep messages for that many days, or with "off" for ever. It says first what will go.

The community's retention holds for DMs, and for all channels that have none of their own.
Old messages are deleted in the background, while the relay runs.`,
		Example: `  skep retention set 365
  skep retention set 30 --channel random --dry-run
  skep retention set off --channel decisions`,
	}
	channel := cmd.Flags().String("channel", "", "set it for this `channel` alone")

	return withDryRun(a, cmd, api.SetRetention, func(c *call) (api.RetentionChange, error) {
		days, err := parseDays(c.args[0])
		if err != nil {
			return api.RetentionChange{}, err
		}

		if cmd.Flags().Changed("channel") {
			return retentionOf(*channel, &days)
		}
		return api.RetentionChange{Days: &days}, nil
	}, describeRetention)
}

// retentionOf refuses an empty name, such as an unset variable's, which would mean the whole community.
func retentionOf(channel string, days *int) (api.RetentionChange, error) {
	if channel == "" {
		return api.RetentionChange{}, errors.New("the channel's name is empty")
	}
	return api.RetentionChange{Channel: channel, Days: days}, nil
}

func parseDays(text string) (int, error) {
	word := strings.ToLower(strings.TrimSpace(text))
	if word == "off" {
		return 0, nil
	}

	days, err := strconv.Atoi(strings.TrimSuffix(word, "d"))
	if err != nil {
		return 0, fmt.Errorf(`a retention is a number of days, such as 90 or 90d, or "off"; not %q`, text)
	}
	return days, nil
}

func describeRetention(retention api.Retention) string {
	kept := func(days int) string {
		if days == 0 {
			return "for ever"
		}
		return "for " + english.Plural(days, "day", "")
	}

	lines := []string{"Messages are kept " + kept(retention.Days) + "."}
	for _, ch := range retention.Channels {
		lines = append(lines, fmt.Sprintf("In #%s they are kept %s.", ch.Name, kept(ch.Days)))
	}
	return plainLines(lines)
}
