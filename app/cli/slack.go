package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/slack"
	"github.com/skep-relay/skep/relay/base/community"
)

func slackCommands(a *app) []*cobra.Command {
	return []*cobra.Command{
		importSlackCommand(a),
		importLinksCommand(a),
		{
			Use: "people", Short: "List the people from Slack, and who has claimed their history",
			RunE: a.run(listImportedPeople),
		},
	}
}

func importSlackCommand(a *app) *cobra.Command {
	var preview bool
	cmd := &cobra.Command{
		Use: "slack EXPORT", Short: "Add the history of a Slack workspace",
		Long: "Add the history of a Slack workspace from its export: the zip, or the folder it was unpacked to.\n" +
			"It prints a link for each person, which makes their messages, private channels and DMs theirs.\n" +
			"Running it again, or with a later export, adds only what is new.",
		Example: "  skep import slack export.zip --preview\n  skep import slack export.zip",
		RunE: a.run(func(c *call) error {
			if preview {
				return previewSlack(c)
			}
			return importSlack(c)
		}),
	}
	cmd.Flags().BoolVar(&preview, "preview", false, "only say what it would add")
	return cmd
}

func readSlack(c *call, preview bool) (slack.Report, error) {
	defer c.showProgress()()
	return c.ImportSlack(c.ctx, c.args[0], preview)
}

func previewSlack(c *call) error {
	report, err := readSlack(c, true)
	if err != nil {
		return err
	}
	return c.say(report, "%s\nNothing was changed.", strings.Join(describeSlack(report, "This would add"), "\n"))
}

func importSlack(c *call) error {
	if c.asks() {
		preview, err := readSlack(c, true)
		if err != nil {
			return err
		}
		if err := c.warn(describeSlack(preview, "This will add")); err != nil {
			return err
		}
	}

	report, err := readSlack(c, false)
	if err != nil {
		return err
	}

	links, err := api.CreateImportLinks.Call(c.ctx, c, slack.NewImportLinks{})
	if err != nil {
		return fmt.Errorf(`the history is imported, but has no links; try "skep import links": %w`, err)
	}

	text := strings.Join(describeSlack(report, "Added"), "\n")
	if len(links) > 0 {
		text += "\n\n" + describeLinks(links)
	}

	result := struct {
		slack.Report
		Links []slack.ImportLink `json:"links"`
	}{report, links}
	if err := c.say(result, "%s", text); err != nil {
		return err
	}
	if len(report.Skipped) > 0 {
		return errors.New("something was skipped, so the import is not complete")
	}
	return nil
}

func describeSlack(r slack.Report, verb string) []string {
	var added []string
	for _, part := range []struct {
		n    int
		noun string
	}{
		{r.PublicChannels, "public channel"}, {r.PrivateChannels, "private channel"}, {r.DMs, "DM"},
		{r.Messages, "message"}, {r.Reactions, "reaction"}, {r.Pins, "pin"}, {r.Edits, "edit"},
	} {
		if part.n > 0 {
			added = append(added, english.Plural(part.n, part.noun, part.noun+"s"))
		}
	}
	if added == nil {
		added = []string{"no channel or message"}
	}

	lines := []string{
		verb + " " + strings.Join(added, ", ") + ".",
		fmt.Sprintf("People in the export: %d. Messages that were here already: %d.", r.People, r.Known),
	}
	if r.Expired > 0 {
		const text = `Older than the retention, which deletes them for good: %s. See "skep retention".`
		lines = append(lines, fmt.Sprintf(text, english.Plural(r.Expired, "message", "")))
	}
	for _, what := range r.Skipped {
		lines = append(lines, "Skipped "+plain(what))
	}
	return lines
}

func importLinksCommand(a *app) *cobra.Command {
	var in slack.NewImportLinks
	cmd := &cobra.Command{
		Use: "links [NAME]", Short: "Make the links by which people claim their history",
		Long: "Make a link for each person from Slack who has none that works, or a new one for one person.",
		RunE: a.run(func(c *call) error {
			in.Person = strings.Join(c.args, "")
			links, err := api.CreateImportLinks.Call(c.ctx, c, in)
			if err != nil {
				return err
			}
			if len(links) == 0 {
				return c.say(links, "Nobody needs a link. With --renew, new ones replace those that still work.")
			}
			return c.say(links, "%s", describeLinks(links))
		}),
	}
	cmd.Flags().BoolVar(&in.Renew, "renew", false, "also replace the links that still work")
	return cmd
}

func describeLinks(links []slack.ImportLink) string {
	rows := [][]string{{"NAME", "SLACK-ID", "ROLE", "LINK"}}
	for _, link := range links {
		rows = append(rows, []string{clip(link.Name, longestName), link.SlackID, string(link.Role), link.URL})
	}

	text := fmt.Sprintf("%s\n\nSend each link to that person alone: it opens their private channels and DMs.\n"+
		"It works once, until %s, and is not shown again.", columns(rows), when(links[0].LinkExpiresAt))

	base, _, _ := strings.Cut(links[0].URL, "/invite/")
	if address, _ := community.ParseAddress(base); address.IsLoopback() { // Skep made it
		text += "\n" + `These work only on this computer. For others, run "skep share on" or "skep share anywhere", ` +
			`and then "skep import links --renew".`
	}
	return text
}

func listImportedPeople(c *call) error {
	const empty = "Nobody was imported from Slack."
	const header = "NAME SLACK-ID ROLE HISTORY"
	return list(c, api.ListImportedPeople, nil, empty, header, func(p slack.ImportedPerson) []string {
		state := "has no link"
		switch {
		case p.ClaimedBy != nil:
			state = "claimed by " + called(*p.ClaimedBy)
		case p.LinkExpiresAt != 0:
			state = "has a link until " + when(p.LinkExpiresAt)
		}
		return []string{nameOf(p.Person), p.SlackID, string(p.Role), state}
	})
}
