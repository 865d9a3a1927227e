package cli_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/app/apptest"
)

func TestTheExampleInTheAgentsPageRuns(t *testing.T) {
	t.Parallel()
	apptest.Program(t, "jq")
	page, err := os.ReadFile("../../docs/agents.md")
	require.NoError(t, err)
	example := regexp.MustCompile("(?s)\n## An experiment with three agents\n.*?```sh\n(.*?)```.*?```text\n(.*?)```")
	blocks := example.FindSubmatch(page)
	require.NotNil(t, blocks)

	ctx, cancel := context.WithTimeout(t.Context(), 6*apptest.Patience)
	defer cancel()

	skep := apptest.Start(t)
	skep.FollowRealTime()

	script := exec.CommandContext(ctx, "sh", "-ec", string(blocks[1]))
	script.Dir, script.WaitDelay = t.TempDir(), apptest.Patience
	script.Env = []string{"PATH=" + os.Getenv("PATH"), "SKEP_DATA=" + skep.Dir, "GORACE=atexit_sleep_ms=0"}
	var log strings.Builder
	script.Stderr = &log
	output, err := script.Output()
	require.NoError(t, err, "%s", &log)
	require.Equal(t, string(blocks[2]), string(output), "%s", &log)
	require.Equal(t, 2, strings.Count(log.String(), "counter crashed"), "%s", &log)

	for _, name := range []string{"first.jsonl", "second.jsonl"} {
		transcript, err := os.ReadFile(filepath.Join(script.Dir, name))
		require.NoError(t, err)

		messages := gjson.GetBytes(transcript, "..#.id").Array()
		require.Len(t, messages, 4)
		require.Equal(t, "notes.txt", gjson.GetBytes(transcript, "..0.files.0.name").Str)
		for _, thread := range gjson.GetBytes(transcript, "..#.thread").Array()[1:] {
			require.Equal(t, messages[0].Str, thread.Str)
		}
	}
}
