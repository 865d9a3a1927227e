package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/reach"
)

// commands are the children of "skep".
var commands = []func(*app) *cobra.Command{
	serveCommand,
	statusCommand,
	doctorCommand,
	doorCommand,
	onlineCommand,
	pauseCommand,
	resumeCommand,
	consoleCommand,
	chatCommand,
	setupCommand,
	shareCommand,
	inviteCommand,
	memberCommand,
	agentCommand,
	joinCommand,
	sendCommand,
	tailCommand,
	readCommand,
	fetchCommand,
	reactCommand,
	whoCommand,
	myCommand,
	mcpCommand,
	channelCommand,
	messageCommand,
	retentionCommand,
	webhookCommand,
	allowlistCommand,
	banCommand,
	timeoutCommand,
	reportCommand,
	feedbackCommand,
	auditCommand,
	policyCommand,
	repoCommand,
	gitCredentialCommand,
	communityCommand,
	hostCommand,
	iconCommand,
	fileCommand,
	exportCommand,
	importCommand,
	backupCommand,
	restoreCommand,
	snapshotCommand,
	repairCommand,
	relayKeyCommand,
	hostKeyCommand,
	migrateCommand,
	settingsCommand,
	versionCommand,
}

// Commands returns the tree of commands, to be described and not to be run.
func Commands() *cobra.Command { return newRoot(nil, reach.Ways{}) }

// command returns a command that needs no more help than one line.
func command(use, short string, run func(*cobra.Command, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, RunE: run}
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short,
		// Without these, cobra answers a misspelt subcommand with help and success.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

func usageError(cmd *cobra.Command, err error) error {
	//nolint:staticcheck,revive // shown as it is, never wrapped
	return fmt.Errorf("%w\nSee \"%s --help\".", err, cmd.CommandPath())
}

// checkArgs has each command under parent take the arguments that its Use shows, unless it has a check of its own.
func checkArgs(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if cmd.Args == nil {
			cmd.Args = argsInUse
		}
		checkArgs(cmd)
	}
}

var flagInUse = regexp.MustCompile(` \[flags\] --| --[\w-]+ \w+| \[--[^]]*\]`)

// argsInUse reads a Use such as "scopes KEY [SCOPE…]".
func argsInUse(cmd *cobra.Command, args []string) error {
	use := flagInUse.ReplaceAllString(cmd.Use, "")
	most := strings.Count(use, " ")
	least := most - strings.Count(use, "[")

	if len(args) < least || len(args) > most && !strings.Contains(use, "…") {
		return errUsage(cmd)
	}
	return nil
}

func errUsage(cmd *cobra.Command) error { return fmt.Errorf("usage: %s", cmd.UseLine()) }
