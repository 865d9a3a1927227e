// Generate writes the files that are derived from the Go source. Run it with
// "make generate". Its test fails while one of them is stale.
package main

import (
	"log"
	"os"
)

// files maps each generated file, by its path from the repository's top, to
// the function that makes its content.
var files = map[string]func() ([]byte, error){
	"docs/reference/commands.md":            commandsPage,
	"docs/reference/control-api.md":         controlPage,
	"frontend/src/console/api/generated.ts": consoleCalls,
	"docs/reference/door-log.md":            doorLogPage,
	"docs/reference/metrics.md":             metricsPage,
	"docs/reference/settings.md":            settingsPage,
}

func main() {
	for path, generate := range files {
		content, err := generate()
		if err != nil {
			log.Fatalf("generate %s: %v", path, err)
		}

		if err := os.WriteFile(path, content, 0o600); err != nil {
			log.Fatal(err)
		}
	}
}
