//go:build !windows

package autostart

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"github.com/skep-relay/skep/app/host/datadir"
)

func (c Command) entry() string {
	if runtime.GOOS == "darwin" {
		return c.launchAgent()
	}
	return c.desktopEntry()
}

func entryPath() (string, error) {
	home, err := os.UserHomeDir()
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "LaunchAgents", agentLabel+".plist"), err
	}
	config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	return filepath.Join(config, "autostart", "skep.desktop"), err
}

func read() (string, error) {
	path, err := entryPath()
	if err != nil {
		return "", err
	}
	entry, err := os.ReadFile(path)
	return string(entry), datadir.UnlessGone(err)
}

func write(entry string) error {
	path, err := entryPath()
	if err != nil {
		return err
	}

	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return datadir.WriteFile(path, []byte(entry))
}

func remove() error {
	path, err := entryPath()
	if err != nil {
		return err
	}
	return datadir.UnlessGone(os.Remove(path))
}
