package relay_test

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const module = "github.com/skep-relay/skep/"

// layers lists folders from the top down. A package belongs to the nearest one that is
// listed, and may import its own layer and those below it.
var layers = [][]string{
	{"app", "frontend"},
	{"storage", "migrations"},
	{"relay"},
	{"relay/httpapi", "relay/socket", "relay/huddle"},
	{"relay/gate"},
	{"relay/git/hosting", "relay/media/library", "relay/workflow/engine", "relay/replica"}, // features' services, which write
	{"relay/ingest", "relay/query", "relay/hub"},
	{"relay/env", "relay/store"},
	{features},
	{"relay/auth", "relay/admission"},
	{"relay/protocol"},
}

// features stands for every folder of relay that is not listed.
const features = "relay/*"

func layerOf(pkg string) int {
	name := strings.TrimPrefix(pkg, module)
	for !slices.Contains(slices.Concat(layers...), name) && name != "." {
		if name = path.Dir(name); name == "relay" {
			name = features
		}
	}
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) })
}

func goList(t *testing.T, args ...string) []string {
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestImportsRunDownward(t *testing.T) {
	t.Parallel()
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"relay/...", module+"storage/...") {
		paths := strings.Fields(line)
		if strings.HasSuffix(paths[0], "test") { // a harness wires every layer
			continue
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) && layerOf(imported) < layerOf(paths[0]) {
				t.Errorf("%s imports %s, which is above it", paths[0], imported)
			}
		}
	}
}

func TestTheRelayKnowsNoDatabaseOrWindow(t *testing.T) {
	t.Parallel()
	deps := goList(t, "-deps", module+"relay")
	require.Contains(t, deps, module+"relay/protocol")
	for _, unwanted := range []string{"modernc.org/sqlite", "github.com/jackc/pgx", "github.com/gomodule/redigo", "github.com/wailsapp/"} {
		require.False(t, slices.ContainsFunc(deps, func(dep string) bool { return strings.HasPrefix(dep, unwanted) }), unwanted)
	}
}
