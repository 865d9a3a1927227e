package autostart

import (
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const (
	runKey    = `Software\Microsoft\Windows\CurrentVersion\Run`
	valueName = "Skep"
)

func (c Command) entry() string { return windows.ComposeCommandLine(c) }

func read() (entry string, err error) {
	err = withRunKey(func(key registry.Key) (err error) {
		entry, _, err = key.GetStringValue(valueName)
		return unlessAbsent(err)
	})
	return entry, err
}

func write(entry string) error {
	return withRunKey(func(key registry.Key) error { return key.SetStringValue(valueName, entry) })
}

func remove() error {
	return withRunKey(func(key registry.Key) error { return unlessAbsent(key.DeleteValue(valueName)) })
}

func withRunKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return use(key)
}
