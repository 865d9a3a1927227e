package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/relay/protocol"
)

// lingering is how long output may stay open after the command has ended, as a child of its may keep it.
const lingering = 2 * time.Second

var errTooLong = fmt.Errorf("the command printed more than the %d KiB that a message holds",
	protocol.MaxContentBytes>>10)

// Command is a program that reads a conversation on stdin, and prints its answer.
type Command struct {
	Args []string
	Env  []string
	// JSON gives it the conversation as one line of JSON, and not as text.
	JSON bool
	// Limit is how long one run may take.
	Limit  time.Duration
	Stderr io.Writer
}

// Think runs the command once. At its limit, or when ctx ends, it is killed.
func (c Command) Think(ctx context.Context, conversation client.Conversation) (string, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, c.Limit, fmt.Errorf("the command took longer than %v", c.Limit))
	defer cancel()

	input := transcript(conversation)
	if c.JSON {
		input = protocol.JSON(conversation) + "\n"
	}

	output := &bounded{overflow: func() { stop(errTooLong) }}
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...) //nolint:gosec // the user's own command line
	cmd.Env = append(slices.Clip(c.Env), "SKEP_MESSAGE="+conversation.ID, "SKEP_CHANNEL="+conversation.ChannelID)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), output, c.Stderr
	cmd.WaitDelay = lingering
	killWithChildren(cmd)

	err := run(cmd)
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return "", fmt.Errorf("the command ended with %v", exit.ProcessState)
	}
	if err != nil {
		fmt.Fprintln(c.Stderr, "skep:", err) // it names a path, which is not for the channel
		return "", errors.New("the command did not start")
	}
	return tidy(output.text.String())
}

// run is cmd.Run for a command that must not outlive this process, and work beside its own rerun.
func run(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}

	untie, err := tie(cmd.Process.Pid)
	if err != nil {
		_, _ = cmd.Cancel(), cmd.Wait() // They tell only of the kill.
		return err
	}
	defer untie()

	if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) { // That tells only of a child that lingers.
		return err
	}
	return nil
}

// transcript has a message to a line, the one to answer last. A message's further lines are indented, so
// that none can pose as another's.
func transcript(conversation client.Conversation) string {
	var text strings.Builder
	for _, m := range append(slices.Clip(conversation.Earlier), conversation.Message) {
		content := strings.NewReplacer("\r\n", "\n  ", "\r", "\n  ", "\n", "\n  ").Replace(m.Content)
		fmt.Fprintf(&text, "%s: %s\n", authorOf(m), content)
	}
	return text.String()
}

func authorOf(m client.Message) string {
	return cmp.Or(strings.Join(strings.Fields(m.Author), " "), protocol.Npub(m.Pubkey))
}

// tidy makes a message of what a program printed. The first line keeps its indentation.
func tidy(printed string) (string, error) {
	text := strings.ToValidUTF8(strings.TrimPrefix(printed, "\ufeff"), "\ufffd")
	text = strings.ReplaceAll(text, "\r\n", "\n")

	switch {
	case strings.TrimSpace(text) == "":
		return "", nil
	case len(text) > protocol.MaxContentBytes:
		return "", errTooLong
	}
	return strings.Trim(text, "\n"), nil
}

// bounded keeps output up to the size of a message.
type bounded struct {
	text     bytes.Buffer
	overflow func()
}

func (b *bounded) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > protocol.MaxContentBytes {
		b.overflow()
		return 0, errTooLong
	}
	return b.text.Write(p)
}
