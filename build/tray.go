package build

import (
	"embed"
	"runtime"
)

// The icon at 64 pixels, and at 32 for Windows: in colour, and in grey.
//
//go:embed tray
var trayIcons embed.FS

// TrayIcon returns the icon of a relay that runs or does not, in the format
// that this system's tray takes.
func TrayIcon(running bool) []byte {
	name, format := "tray/stopped", ".png"
	if running {
		name = "tray/running"
	}
	if runtime.GOOS == "windows" {
		format = ".ico"
	}
	icon, _ := trayIcons.ReadFile(name + format) // all four are embedded
	return icon
}
