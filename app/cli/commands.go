package cli

import (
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
