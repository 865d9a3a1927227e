package relay_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const module = "github.com/skep-relay/skep/"

// layers lists folders from the top down. A package may import from its own folder and those below.
var layers = []string{
	"app/cli", "app/desktop", "app/control", "app/doctor", "app/consequences", "app/daemon",
	"app/member", "app/reach", "app/data", "app/config", "app/host", "app/problem", "app/version",
	"storage",
	"relay/transport", "relay/service", "relay/core", "relay/feature", "relay/base", "relay/protocol",
}

// layerOf returns -1 for a package that is in no layer.
func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(folder string) bool { return strings.HasPrefix(pkg+"/", module+folder+"/") })
}

func goList(t *testing.T, args ...string) []string {
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestImportsRunDownward(t *testing.T) {
	t.Parallel()
	imports := `{{.ImportPath}} {{join .Imports " "}}`
	for _, line := range goList(t, "-f", imports, module+"app/...", module+"storage/...", module+"relay/...") {
		paths := strings.Fields(line)
		pkg := paths[0]
		if pkg == module+"relay" || strings.HasSuffix(pkg, "test") { // these wire the layers together
			continue
		}

		require.NotEqual(t, -1, layerOf(pkg), "%s is in no layer", pkg)
		for _, imported := range paths[1:] {
			if layer := layerOf(imported); layer != -1 {
				require.GreaterOrEqual(t, layer, layerOf(pkg), "%s imports %s, which is above it", pkg, imported)
			}
		}
	}
}

func TestTheRelayKnowsNoDatabaseOrWindow(t *testing.T) {
	t.Parallel()
	deps := strings.Join(goList(t, "-deps", module+"relay"), "\n")
	require.Contains(t, deps, module+"relay/protocol")
	for _, unwanted := range []string{module + "app", module + "storage", "sqlite", "pgx", "redigo", "wails"} {
		require.NotContains(t, deps, unwanted)
	}
}
