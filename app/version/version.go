// Package version says which release of Skep this is.
package version

import (
	"runtime/debug"
	"strings"
)

// stamped is set by release builds, with -ldflags -X.
var stamped string

// String returns the stamped version or else the one that Go recorded.
func String() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0"
}
