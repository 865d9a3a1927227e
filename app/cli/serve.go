package cli

import (
	"context"
	"errors"
	"os"
	"runtime"
	"strings"

	"al.essio.dev/pkg/shellescape"
	systemd "github.com/coreos/go-systemd/v22/daemon"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/app/control/transport"
	"github.com/skep-relay/skep/app/daemon"
)

func serveCommand(a *app) *cobra.Command {
	var withConsole bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the relay, with no window, until SIGINT or SIGTERM",
		Example: `  skep serve --console
  skep serve --owner npub1… --public-url https://relay.example.com
  skep serve --anywhere
  skep serve --domain chat.example.org
  skep serve --env-file .env`,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			opts, err := a.options(cmd)
			if err != nil {
				return err
			}
			ctx, d := cmd.Context(), daemon.New(opts)
			server := transport.New(d)
			defer func() { err = errors.Join(err, server.Close()) }()
			if err := server.Start(ctx); err != nil {
				return err
			}
			// A signal that comes now is a request to stop, not a failure to greet.
			if err := a.greet(context.WithoutCancel(ctx), cmd, client.Of(server), withConsole); err != nil {
				return err
			}
			// "systemctl start" waits for this. A command that came sooner would take the folder.
			if _, err := systemd.SdNotify(true, systemd.SdNotifyReady); err != nil {
				d.Logger().Warn("systemd was not told that the relay is ready", "error", err)
			}

			// This ends with the server. It prints the sign-in link, which the log does not have.
			go func() { _ = awaitTailscale(ctx, client.Of(server), cmd.ErrOrStderr()) }()

			select {
			case <-ctx.Done():
				return nil
			case err := <-d.Failed():
				return err
			}
		},
	}
	addSettingFlags(cmd)
	cmd.Flags().BoolVar(&withConsole, "console", false, "also print a link to the browser console")
	return cmd
}

// greet says that the relay is ready, and what to do next.
func (a *app) greet(ctx context.Context, cmd *cobra.Command, c api.Client, withConsole bool) error {
	var ready struct {
		api.Status
		ConsoleURL string `json:"console_url,omitempty"`
	}
	var err error
	if ready.Status, err = api.GetStatus.Call(ctx, c, nil); err != nil {
		return err
	}
	text := describe(ready.Status) + "\n\nTo invite someone:\n  " + a.commandLine("invite create")
	if withConsole {
		link, err := api.CreateConsoleLink.Call(ctx, c, nil)
		if err != nil {
			return err
		}
		ready.ConsoleURL = link.URL
		text += "\n\n" + describeLink(link) + "\nFor a fresh link:\n  " + a.commandLine("console")
	}
	return a.printer(cmd).say(ready, "%s", text)
}

// commandLine returns a command that reaches this process's relay when it is
// pasted into another shell in the same folder.
func (a *app) commandLine(name string) string {
	words := []string{shellWord(os.Args[0]), name}
	if a.data != "" {
		words = append(words, "--data", shellWord(a.data))
	}
	return strings.Join(words, " ")
}

func shellWord(word string) string {
	switch {
	case !strings.ContainsAny(word, " \t\n\"'$&;|<>()*?#`!"):
		return word
	case runtime.GOOS == "windows":
		return `"` + word + `"` // cmd.exe knows no other quotes, and no path has these.
	}
	return shellescape.Quote(word)
}
