package autostart

import (
	"fmt"
	"unicode/utf8"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/skep-relay/skep/app/host/datadir"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// switchKey has what the user chose in the system's list of startup apps. An odd first byte means off.
	switchKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
	valueName = "Skep"
	// maxEntry is the longest command that Windows runs at login.
	maxEntry = 260
)

func (c Command) entry() string { return windows.ComposeCommandLine(c) }

func read() (entry string, err error) {
	var choice []byte
	err = withKey(switchKey, func(key registry.Key) (err error) {
		choice, _, err = key.GetBinaryValue(valueName)
		return datadir.UnlessGone(err)
	})
	if err != nil {
		return "", err
	}
	if len(choice) > 0 && choice[0]%2 == 1 {
		return "", nil
	}

	err = withKey(runKey, func(key registry.Key) (err error) {
		entry, _, err = key.GetStringValue(valueName)
		return datadir.UnlessGone(err)
	})
	return entry, err
}

func write(entry string) error {
	if utf8.RuneCountInString(entry) > maxEntry {
		return fmt.Errorf("a command that runs at login can have %d characters: "+
			"move Skep or its data folder to a shorter path", maxEntry)
	}

	if err := withKey(switchKey, deleteValue); err != nil {
		return err
	}
	return withKey(runKey, func(key registry.Key) error { return key.SetStringValue(valueName, entry) })
}

func remove() error { return withKey(runKey, deleteValue) }

func deleteValue(key registry.Key) error { return datadir.UnlessGone(key.DeleteValue(valueName)) }

func withKey(path string, use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return use(key)
}
