// Package autostart has the system run Skep when the user logs in. A user has
// one such entry, kept where the system's own settings show it.
package autostart

import (
	"errors"
	"strings"
)

// Command is a program's absolute path, and its arguments.
type Command []string

// Enabled reports whether the entry exists and runs this very command. One that
// was made for another data folder, or before the program moved, does not count.
func (c Command) Enabled() (bool, error) {
	entry, err := read()
	return entry == c.entry(), err
}

// Set makes c the command that runs at login or, if on is false, removes the entry.
func (c Command) Set(on bool) error {
	if !on {
		return remove()
	}

	// macOS runs a download from a place that it makes up at each launch, until the user moves it.
	if strings.Contains(c[0], "/AppTranslocation/") {
		return errors.New("drag Skep to Applications first, and open it from there")
	}
	return write(c.entry())
}
