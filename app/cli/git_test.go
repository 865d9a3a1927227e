package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/host/program"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest/gittest"
)

// TestTheConsolesLinesCloneAndPush pastes them into a shell, where "skep" is this program.
func TestTheConsolesLinesCloneAndPush(t *testing.T) {
	t.Parallel()
	recent, skep := gittest.Recent(t), apptest.Start(t)
	wire := skep.Wire()
	developer := wire.Member()
	channel := wire.Connect(developer).CreateChannel("private")
	repo, err := api.CreateRepository.Call(t.Context(), skep, api.NewRepository{Name: "site", Channel: channel})
	require.NoError(t, err)
	git, err := api.GetGit.Call(t.Context(), skep, nil)
	require.NoError(t, err)

	c := gittest.NewClient(t)
	home := t.TempDir()
	c.Program = recent
	c.Env = []string{
		"HOME=" + home, "GIT_CONFIG_GLOBAL=" + filepath.Join(home, ".gitconfig"), "GORACE=atexit_sleep_ms=0",
		"PATH=" + filepath.Dir(recent) + string(os.PathListSeparator) + os.Getenv("PATH"),
	}
	signInAs := func(key *protocol.Signer) {
		require.NoError(t, os.WriteFile(filepath.Join(home, ".nostr-key"), []byte(key.Secret()+"\n"), 0o600))
	}
	// The tests' program is the command line only under the name "skep".
	require.Contains(t, repo.CloneCommand, `'credential.helper=!"`+program.Path()+`" git-credential'`)
	clone := strings.Replace(repo.CloneCommand, program.Path(), "skep", 1)
	c.Run("config", "--global", "alias.paste", "!"+git.KeyCommand+" && "+clone)
	c.Refused("nostr.keyfile: open", "paste")
	signInAs(wire.Member())
	c.Refused("repository not found", "paste")
	signInAs(developer)
	c.Run("paste")

	c.Dir = filepath.Join(c.Dir, "site")
	const size = 2 << 20 // enough for git to probe first
	commit := c.Commit(size)
	c.Run("push", "origin", "main")
	require.True(t, strings.HasPrefix(c.Run("ls-remote", "origin", "main"), commit))
	repos, err := api.ListRepositories.Call(t.Context(), skep, nil)
	require.NoError(t, err)
	require.Greater(t, repos[0].Size, int64(size))

	skep.Clock.Advance(2 * auth.Tolerance)
	c.Refused("check this computer's clock", "fetch")
}
