package config

import "github.com/skep-relay/skep/relay/base/settings"

// GitDir is where repositories are, if not in the data folder.
var GitDir = Define(Setting[string]{
	Name: "git-dir", Parse: Path,
	Help: "A folder for repositories, in place of git/ in the data folder. Replicas must share it.",
})

// How much disk repositories may take.
var (
	GitMaxPushBytes = Define(Setting[int]{
		Name: "git-max-push-bytes", Default: settings.DefaultGitLimits.PushBytes, Parse: Positive, Buzz: "BUZZ_GIT_MAX_PACK_BYTES", Live: true,
		Help: "The most bytes that one git push may send.",
	})
	GitMaxRepoBytes = Define(Setting[int]{
		Name: "git-max-repo-bytes", Default: settings.DefaultGitLimits.RepositoryBytes, Parse: Positive, Buzz: "BUZZ_GIT_MAX_REPO_BYTES", Live: true,
		Help: "The most bytes that one repository may take on disk.",
	})
)
