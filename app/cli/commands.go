package cli

import "github.com/spf13/cobra"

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
	channelCommand,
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
	settingsCommand,
	versionCommand,
}
