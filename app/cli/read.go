package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/relay/protocol"
)

// mostToRead is the most messages that a relay gives for a search, and so for one "skep read".
const mostToRead = 500

// reading is one run of "skep read".
type reading struct {
	*app
	client.Page
	search string
}

func readCommand(a *app) *cobra.Command {
	r := &reading{app: a}
	cmd := &cobra.Command{
		Use: "read", Short: "Print a channel, a thread or a search, as the key in BUZZ_PRIVATE_KEY",
		Long: "Print the latest messages of a channel or a thread, or those that a search finds, as the key in\n" +
			"BUZZ_PRIVATE_KEY. Each has its id, its latest text and its reactions.",
		Example: `  skep read --channel builds --limit 5
  skep read --channel @scout --json
  skep read --search "disk full"`,
		RunE: a.asMember(r.run),
	}

	flags := cmd.Flags()
	flags.StringVar(&r.Channel, "channel", "",
		"the channel's `name` or id, or @Name for direct messages (default: general)")
	flags.StringVar(&r.Thread, "thread", "", "read the thread of the message with this `id`")
	flags.StringVar(&r.Before, "before", "", "read what came before the message with this `id`")
	flags.StringVar(&r.search, "search", "", "find the messages with these `words`, in all channels or in --channel")
	flags.IntVar(&r.Limit, "limit", 20, "the `number` of messages")
	cmd.MarkFlagsMutuallyExclusive("channel", "thread")
	cmd.MarkFlagsMutuallyExclusive("search", "thread")
	cmd.MarkFlagsMutuallyExclusive("search", "before")
	return cmd
}

func (r *reading) run(cmd *cobra.Command, c *client.Client, _ []string) (err error) {
	if r.Limit < 1 || r.Limit > mostToRead {
		return fmt.Errorf("--limit is from 1 to %d; --before reads further back", mostToRead)
	}

	var messages []client.Message
	if cmd.Flags().Changed("search") {
		messages, err = c.Search(cmd.Context(), r.search, r.Channel, r.Limit)
	} else {
		r.Channel = cmp.Or(r.Channel, defaultChannel)
		messages, err = c.Read(cmd.Context(), r.Page)
	}
	if err != nil {
		return err
	}
	if len(messages) == 0 {
		fmt.Fprintln(os.Stderr, "No messages.")
	}

	for _, m := range messages {
		details := []string{"id " + m.ID}
		for _, emoji := range slices.Sorted(maps.Keys(m.Reactions)) {
			details = append(details, emoji+" "+strings.Join(m.Reactions[emoji], ", "))
		}

		if err := r.printer(cmd).say(m, "%s\n %s", messageLine(m), plain(strings.Join(details, "  "))); err != nil {
			return err
		}
	}
	return nil
}

// messageLine shows a message to a person.
func messageLine(m client.Message) string {
	author := plain(cmp.Or(m.Author, protocol.Npub(m.Pubkey)))
	if m.Edited {
		author += " (edited)"
	}
	return fmt.Sprintf("%s #%s %s: %s", when(m.CreatedAt), plain(m.Channel), author, indented(m.Content))
}

// indented is plain for text of several lines. None but the first starts at the margin,
// so none can pose as the program's own.
func indented(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = plain(line)
	}
	return strings.Join(lines, "\n  ")
}

func fetchCommand(a *app) *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use: "fetch LINK", Short: "Download a file that was shared, as the key in BUZZ_PRIVATE_KEY",
		Example: `  skep fetch "$(skep read --json --limit 1 | jq -r '.files[0].url')" -o report.csv`,
		RunE: a.asMember(func(cmd *cobra.Command, c *client.Client, args []string) error {
			fetch := func(to io.Writer) error { return c.Fetch(cmd.Context(), args[0], to) }
			switch {
			case output != "" && output != "-":
				return saveAs(output, fetch)
			case output == "" && isatty.IsTerminal(os.Stdout.Fd()):
				return errors.New("give --output, or pipe the file to a command")
			}
			return fetch(cmd.OutOrStdout())
		}),
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "save it at this `path` (default: write it to stdout)")
	return cmd
}

// saveAs writes a new file, whole or not at all.
func saveAs(path string, write func(io.Writer) error) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists; give another path, or replace it with the shell's >", path)
	}
	return datadir.WriteFrom(path, write)
}

func whoCommand(a *app) *cobra.Command {
	var channel string
	cmd := &cobra.Command{
		Use: "who", Short: "List the members and who is online, as the key in BUZZ_PRIVATE_KEY",
		RunE: a.asMember(func(cmd *cobra.Command, c *client.Client, _ []string) error {
			members, err := c.Members(cmd.Context(), channel)
			if err != nil {
				return err
			}

			return table(a.printer(cmd), members, "Nobody.", "NAME IS ROLE STATUS KEY", func(m client.Member) []string {
				is := "person"
				if m.Agent {
					is = "agent"
				}
				return []string{
					cmp.Or(m.Name, "(no name)"), is, m.Role, cmp.Or(m.Presence, "offline"), protocol.Npub(m.Pubkey),
				}
			})
		}),
	}
	cmd.Flags().StringVar(&channel, "channel", "", "list only those in the channel with this `name` or id")
	return cmd
}
