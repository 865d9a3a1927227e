package config

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/skep-relay/skep/relay/base/settings"
)

// Shared is the saved settings that replicas have in common. A database that holds them
// stands in for the settings file in every row that IsShared.
type Shared map[string]any

// IsShared reports whether a setting is the whole relay's, and not one computer's.
func IsShared(name string) bool {
	row, err := savable(name)
	if err != nil {
		return false
	}
	return isShared(row)
}

func isShared(row settings.Row) bool { return row.Live && !row.Local }

// ReadShared parses settings that are given as the text of their flags. It passes over
// names that only a later Skep knows.
func ReadShared(texts map[string]string) (Shared, error) {
	shared := Shared{}
	for _, row := range Table() {
		if text, given := texts[row.Name]; given && isShared(row) {
			value, err := row.Read(row.Name, text)
			if err != nil {
				return nil, fmt.Errorf("in the database, %w", err)
			}
			shared[row.Name] = value
		}
	}
	return shared, nil
}

// WithShared returns c with a database's settings, or with nil the file's own again.
func (c *Config) WithShared(shared Shared) *Config {
	next := *c
	next.shared = shared
	return next.withSaved(c.saved)
}

// Shareable returns the file's settings that a database would hold, for ReadShared.
func (c *Config) Shareable() map[string]string {
	texts := map[string]string{}
	for name, value := range c.saved {
		if !IsShared(name) {
			continue
		}

		if list, ok := value.([]string); ok {
			value = strings.Join(list, ",")
		}
		texts[name] = fmt.Sprint(value)
	}
	return texts
}

// Overruled names the file's settings for which the database has another value.
func (c *Config) Overruled() (names []string) {
	for _, row := range Table() {
		value, saved := c.saved[row.Name]
		inForce, pinnedBy := row.Get(c)
		if saved && pinnedBy == "" && !reflect.DeepEqual(value, inForce) {
			names = append(names, row.Name)
		}
	}
	return names
}
