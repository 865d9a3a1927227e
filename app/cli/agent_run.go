package cli

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/app/member/runner"
	"github.com/skep-relay/skep/relay/protocol"
)

// running is one run of "skep agent run".
type running struct {
	*app
	inboxFlags
	respondTo, timeout string
	maxTurns, count    uint16
}

func runAgentCommand(a *app) *cobra.Command {
	r := &running{app: a}
	cmd := &cobra.Command{
		Use:   "run [flags] -- COMMAND…",
		Short: "Answer mentions with what a command prints, as the key in BUZZ_PRIVATE_KEY",
		Long: "Run COMMAND for each mention and direct message, and post what it prints as the reply.\n" +
			"It reads the thread on stdin, with the message to answer last; with --json, as one line of JSON.\n" +
			"After a crash or a stop, the next run answers what is left, and nothing twice.",
		Example: `  skep agent run --env-file scout.env -- ./answer.sh
  skep agent run --env-file echo.env --json --respond-to anyone -- jq -r .content`,
		RunE: a.asMember(r.run),
	}

	flags := cmd.Flags()
	flags.SetInterspersed(false) // what follows the command's name is the command's
	r.add(cmd, "(default: one for this key and relay, in this user's configuration folder)")
	flags.StringVar(&r.respondTo, "respond-to", "",
		"`whom` it responds to: admins, anyone, owner-only, nobody, or keys with commas between "+
			"(default: as BUZZ_ACP_RESPOND_TO says)")
	flags.StringVar(&r.timeout, "timeout", "5m", "kill the command after this `duration`")
	flags.Uint16Var(&r.maxTurns, "max-turns", 20,
		"stop answering agents after this `number` of messages in a channel where no person writes; 0 for never")
	flags.Uint16Var(&r.count, "count", 0, "stop after this `number` of answers")
	return cmd
}

func (r *running) run(cmd *cobra.Command, c *client.Client, args []string) (err error) {
	ctx := cmd.Context()
	program, err := r.program(c, args)
	if err != nil {
		return err
	}

	audience, err := r.audience()
	if err != nil {
		return err
	}

	whom, err := c.DescribeAudience(ctx, audience)
	if err != nil {
		return err
	}

	if r.cursor == "" {
		if r.cursor, err = defaultCursor(c.Identity); err != nil {
			return fmt.Errorf("%w: name a cursor file with --cursor", err)
		}
	}

	inbox, err := r.open(ctx, c, client.Following{SkipOwn: true, Edits: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, inbox.Close()) }()

	tell("It responds to %s.", whom)
	agent := runner.Runner{
		Client: c, Inbox: inbox, Audience: audience, MaxTurns: int(r.maxTurns), Count: int(r.count),
		Think: program.Think, Tell: tell,
	}

	err = agent.Run(ctx)
	if ctx.Err() != nil {
		return nil // a signal is how it ends
	}
	return err
}

func tell(format string, args ...any) { fmt.Fprintln(os.Stderr, plain(fmt.Sprintf(format, args...))) }

func (r *running) program(c *client.Client, args []string) (runner.Command, error) {
	if _, err := exec.LookPath(args[0]); err != nil {
		return runner.Command{}, err
	}

	limit, err := parseDuration(r.timeout)
	if err != nil {
		return runner.Command{}, fmt.Errorf("--timeout %w", err)
	}
	if limit <= 0 {
		return runner.Command{}, errors.New("--timeout must be more than 0")
	}

	// The command is the agent, so that its own calls of skep need no --env-file.
	env, identity := os.Environ(), c.Credentials(client.Audience{}).Env
	for _, name := range []string{client.RelayVar, client.KeyVar, client.TagVar} {
		env = append(env, name+"="+identity[name])
	}
	return runner.Command{Args: args, Env: env, JSON: r.json, Limit: limit, Stderr: os.Stderr}, nil
}

func (r *running) audience() (client.Audience, error) {
	if r.respondTo != "" {
		return client.ParseAudience(r.respondTo)
	}

	getenv, err := r.variables()
	if err != nil {
		return client.Audience{}, err
	}
	return client.ReadAudience(getenv)
}

// defaultCursor is outside the data folder, which an agent's computer need not have.
func defaultCursor(id client.Identity) (string, error) {
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}

	folder = filepath.Join(folder, "skep-agents", url.QueryEscape(id.Relay.Host))
	return filepath.Join(folder, protocol.Npub(id.Key.Public())+".cursor"), os.MkdirAll(folder, 0o700)
}
