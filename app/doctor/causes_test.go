package doctor

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
)

func TestEveryCauseIsExplained(t *testing.T) {
	declaration, declared := regexp.MustCompile(`\bCause = "(\w+)"`), 0
	require.NoError(t, filepath.WalkDir("../../relay", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		source, err := os.ReadFile(path)
		for _, match := range declaration.FindAllStringSubmatch(string(source), -1) {
			declared++
			require.Contains(t, causes, protocol.Cause(match[1]))
		}
		return err
	}))
	require.Len(t, causes, declared)
}

func TestALowDiskIsAWarningAndThenAFault(t *testing.T) {
	for free, want := range map[uint64]Severity{1e9: Fine, 999e6: Warning, 100e6: Warning, 99e6: Fault, 0: Fault} {
		require.Equal(t, want, diskFinding(free).Severity, free)
	}
}
