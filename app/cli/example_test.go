package cli_test

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
)

func TestTheExampleInTheAgentsPageRuns(t *testing.T) {
	apptest.Program(t, "jq")
	page, err := os.ReadFile("../../docs/agents.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)\n## Two agents and a person\n.*?```sh\n(.*?)```.*?```text\n(.*?)```").FindSubmatch(page)
	require.NotNil(t, blocks)

	ctx, cancel := context.WithTimeout(t.Context(), 3*apptest.Patience)
	defer cancel()
	script := exec.CommandContext(ctx, "sh", "-ec", string(blocks[1]))
	script.Dir, script.WaitDelay = t.TempDir(), apptest.Patience
	script.Env = []string{"PATH=" + os.Getenv("PATH"), "SKEP_DATA=" + apptest.Start(t).Dir, "GORACE=atexit_sleep_ms=0"}
	output, err := script.CombinedOutput()
	require.NoError(t, err, "%s", output)

	promised := regexp.MustCompile(`#general .*`).FindAllString(string(blocks[2]), -1)
	require.Len(t, promised, 3)
	for _, line := range promised {
		require.Contains(t, string(output), line)
	}
}
