// Package cli is the command line. Its commands are clients of the control API,
// and behave alike whether or not a daemon runs.
//
// Each group of commands has one file, and a line in the list in commands.go. A command's Use
// says how many arguments it takes, and call.go has the ways to make a call and print its outcome.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/transport"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/app/version"
)

// Window shows the desktop app for a server that has not started, until the
// user quits. In the background it starts out of sight.
type Window func(ctx context.Context, server *transport.Server, background bool) error

// Main runs the process's command line and returns its exit code.
func Main(window Window, ways reach.Ways) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.

	cobra.MousetrapHelpText = "" // On Windows a double-click must open the window.
	root := newRoot(window, ways)
	if runtime.GOOS == "windows" && slices.Contains(os.Args, "-Embedding") {
		root.SetArgs([]string{}) // So must a click on a notification of a Skep that has quit.
	}

	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "skep:", err)
		return 1
	}
	return 0
}

// app holds the flags that every command takes.
type app struct {
	data      string
	envFile   string
	community string
	json      bool
	yes       bool

	ways reach.Ways
}

func newRoot(window Window, ways reach.Ways) *cobra.Command {
	a := &app{ways: ways}
	var background bool
	root := &cobra.Command{
		Use:   "skep",
		Short: "A private Nostr team relay",
		Long:  "Skep is a private Nostr team relay. With no command it opens its window.",
		Example: `  skep serve --console
  skep invite create --label "new laptop"
  skep member list`,
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts, err := a.options(cmd)
			if err != nil {
				return err
			}

			opts.Log = datadir.NewLog(opts.Dir, opts.Log) // A desktop shows nobody its programs' output.
			server := transport.New(daemon.New(opts))
			return errors.Join(window(cmd.Context(), server, background), server.Close())
		},
	}
	addSettingFlags(root)
	root.Flags().VisitAll(hide) // "skep serve --help" lists them.
	root.Flags().BoolVar(&background, "background", false, "start in the tray, with the window closed")
	flags := root.PersistentFlags()
	flags.StringVar(&a.data, "data", "", "the data `folder` (default: SKEP_DATA, or this user's application data)")
	flags.StringVar(&a.envFile, "env-file", "", "read variables, Skep's or Buzz's, from a .env `file`")
	flags.StringVar(&a.community, "community", "", "act on the community with this `host` (default: the first)")
	flags.BoolVar(&a.json, "json", false, "print JSON")
	flags.BoolVar(&a.yes, "yes", false, "ask nothing before a change")
	root.SetFlagErrorFunc(usageError)
	for _, build := range commands {
		root.AddCommand(build(a))
	}
	checkArgs(root)
	return root
}

// options gathers what a daemon needs from the flags and the environment.
func (a *app) options(cmd *cobra.Command) (daemon.Options, error) {
	dir, err := a.dataDir()
	if err != nil {
		return daemon.Options{}, err
	}
	cfg, err := config.Load(config.Sources{Flags: settingFlags(cmd), Getenv: os.Getenv, EnvFile: a.envFile})
	return daemon.Options{Dir: dir, Config: cfg, Log: cmd.ErrOrStderr(), Ways: a.ways}, err
}

func (a *app) dataDir() (string, error) {
	if dir := cmp.Or(a.data, os.Getenv("SKEP_DATA")); dir != "" {
		return filepath.Abs(dir)
	}
	return datadir.Default()
}
