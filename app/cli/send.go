package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/relay/protocol"
)

// sending is one run of "skep send".
type sending struct {
	*app
	channel, replyTo string
	to, files        []string
}

func sendCommand(a *app) *cobra.Command {
	s := &sending{app: a}
	cmd := &cobra.Command{
		Use: "send [TEXT…]", Short: "Say something, as the key in BUZZ_PRIVATE_KEY",
		Long: "Say something, as the key in BUZZ_PRIVATE_KEY. With -, or with no TEXT and no file,\n" +
			"it is read from stdin. An @Name mentions that member of the channel.",
		Example: `  skep send "@scout the build is green"
  skep send --to scout --file report.csv "Here are the numbers"
  make test 2>&1 | tail | skep send --channel builds --env-file ci.env`,
		RunE: a.asMember(s.run),
	}

	flags := cmd.Flags()
	flags.StringVar(&s.channel, "channel", defaultChannel, "the channel's `name` or id")
	flags.StringArrayVar(&s.to, "to", nil,
		"send a direct message to the member with this `name` or key; repeat for a group")
	flags.StringVar(&s.replyTo, "reply-to", "", "answer the message with this `id`, in its thread")
	flags.StringArrayVar(&s.files, "file", nil, "share the file at this `path`; repeat for more")
	cmd.MarkFlagsMutuallyExclusive("channel", "to", "reply-to")
	return cmd
}

func (s *sending) run(cmd *cobra.Command, c *client.Client, args []string) (err error) {
	var text string
	if len(args) > 0 || len(s.files) == 0 {
		if text, err = messageText(args); err != nil {
			return err
		}
	}

	var uploads []client.Upload
	for _, path := range s.files {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()

		content, err := rewindable(file)
		if err != nil {
			return err
		}
		uploads = append(uploads, client.Upload{Name: filepath.Base(path), Content: content})
	}

	var sent client.Sent
	switch {
	case cmd.Flags().Changed("reply-to"):
		sent, err = c.Reply(cmd.Context(), s.replyTo, text, uploads...)
	case len(s.to) > 0:
		sent, err = c.Send(cmd.Context(), directTo(s.to), text, uploads...)
	default:
		sent, err = c.Send(cmd.Context(), s.channel, text, uploads...)
	}
	if err != nil {
		return err
	}
	return s.printer(cmd).sent(sent)
}

// maxPipedBytes bounds a file that comes through a pipe, and so has to be held in memory.
const maxPipedBytes = 100 << 20

// rewindable lets a file be read twice, for its hash and then for the relay, even if it is a pipe.
func rewindable(file *os.File) (io.ReadSeeker, error) {
	if _, err := file.Seek(0, io.SeekCurrent); err == nil {
		return file, nil
	}

	data, err := io.ReadAll(io.LimitReader(file, maxPipedBytes+1))
	if len(data) > maxPipedBytes {
		return nil, fmt.Errorf("%s gives more than %d MiB; save it as a file first", file.Name(), maxPipedBytes>>20)
	}
	return bytes.NewReader(data), err
}

// directTo names the direct conversation with some members, as the client takes it in a channel's place.
func directTo(members []string) string {
	var named []string
	for _, member := range members {
		named = append(named, "@"+strings.TrimPrefix(strings.TrimSpace(member), "@"))
	}
	return strings.Join(named, ",")
}

// sent prints a message's id, and tells of the names in it that called nobody.
func (p printer) sent(sent client.Sent) error {
	for _, warning := range sent.Warnings {
		fmt.Fprintln(os.Stderr, "skep: sent, but", plain(warning))
	}
	return p.say(sent, "%s", sent.ID)
}

func messageText(args []string) (string, error) {
	if text := strings.Join(args, " "); len(args) > 0 && text != "-" {
		return text, nil
	}
	if len(args) == 0 && isatty.IsTerminal(os.Stdin.Fd()) {
		return "", errors.New("give the text, or pipe it in")
	}

	data, err := io.ReadAll(io.LimitReader(os.Stdin, protocol.MaxContentBytes+1))
	if len(data) > protocol.MaxContentBytes {
		return "", client.ErrTooLong
	}
	return strings.TrimRight(strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n"), "\n"), err
}
