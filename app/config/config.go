// Package config has the settings about this computer, and resolves the values of all settings: a flag
// outranks the environment, which outranks an env file, which outranks the settings file. A value that
// is not understood is always an error.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/storage/blob"
)

// ErrPinned is wrapped by the error for a change to a setting that a flag or
// variable decides.
var ErrPinned = errors.New("cannot be changed here")

// Sources are the places, besides the settings file, that values come from.
type Sources struct {
	// Flags holds the text of each flag that was given, by setting name.
	Flags map[string]string
	// Getenv reads the environment; nil stands for an empty one.
	Getenv func(string) string
	// EnvFile is the path of a .env file, or "".
	EnvFile string
}

// Config is the value of every setting at one moment. It never changes.
type Config struct {
	*settings.Values // saved and shared, overlaid with pinned

	pinned  []settings.Choice // from flags and variables
	saved   map[string]any    // from the settings file
	shared  Shared            // from the database, or nil
	notices []string
	envFile map[string]string
}

// Table returns every setting, the relay's and this package's, in order of name.
func Table() []settings.Row {
	rows := settings.Rows()
	slices.SortFunc(rows, func(a, b settings.Row) int { return strings.Compare(a.Name, b.Name) })
	return rows
}

// Load reads the flags and variables. Call WithFile to add the saved settings.
func Load(src Sources) (*Config, error) {
	envFile, err := ReadEnvFile(src.EnvFile)
	if err != nil {
		return nil, err
	}

	c := &Config{envFile: envFile}
	for _, row := range Table() {
		origin, text := src.lookup(row, envFile)
		if origin == "" {
			continue
		}

		value, err := row.Read(origin, text)
		if err != nil {
			return nil, err
		}
		c.pinned = append(c.pinned, row.To(value, origin))
	}

	c = c.withSaved(nil)
	c.notices = c.buzzNotices(src.EnvFile)
	return c, nil
}

// lookup finds the highest-ranking flag or variable for row.
func (src Sources) lookup(row settings.Row, envFile map[string]string) (origin, text string) {
	if text, ok := src.Flags[row.Name]; ok {
		return "--" + row.Name, text
	}

	for _, getenv := range []func(string) string{src.Getenv, func(name string) string { return envFile[name] }} {
		if getenv == nil {
			continue
		}

		if text := getenv(row.Variable()); strings.TrimSpace(text) != "" {
			return row.Variable(), text
		}
		if text := getenv(row.Buzz); strings.TrimSpace(text) != "" {
			return row.Buzz, text
		}
	}
	return "", ""
}

func (c *Config) withSaved(saved map[string]any) *Config {
	var choices []settings.Choice
	for _, row := range Table() {
		from := saved
		if c.shared != nil && isShared(row) {
			from = c.shared
		}

		if value, ok := from[row.Name]; ok {
			choices = append(choices, row.To(value, ""))
		}
	}

	next := *c
	next.saved = saved
	next.Values = new(settings.Values).Choose(choices...).Choose(c.pinned...)
	return &next
}

// With returns c with some saved settings changed, each given as the text of
// its flag. Empty text restores the default.
func (c *Config) With(changes map[string]string) (*Config, error) {
	saved := map[string]any{}
	maps.Copy(saved, c.saved)
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		row, err := savable(name)
		if err != nil {
			return nil, err
		}

		value, err := row.Read(name, changes[name])
		if err != nil {
			return nil, err
		}

		if pinned, pinnedBy := row.Get(c); pinnedBy != "" {
			if reflect.DeepEqual(pinned, value) {
				continue
			}
			return nil, fmt.Errorf("%s %w: %s sets it", name, ErrPinned, pinnedBy)
		}

		saved[name] = value
		if strings.TrimSpace(changes[name]) == "" {
			delete(saved, name)
		}
	}
	return c.withSaved(saved), nil
}

func savable(name string) (settings.Row, error) {
	table := Table()
	i := slices.IndexFunc(table, func(r settings.Row) bool { return r.Name == name })
	switch {
	case i < 0:
		return settings.Row{}, fmt.Errorf("there is no setting %q; \"skep settings list\" shows them", name)
	case table[i].EnvOnly:
		return settings.Row{}, fmt.Errorf("%s is given only by the variable %s", name, table[i].Variable())
	}
	return table[i], nil
}

// NeedsReopen reports whether a setting that is not Live differs in next.
func (c *Config) NeedsReopen(next *Config) bool {
	return slices.ContainsFunc(Table(), func(r settings.Row) bool {
		old, _ := r.Get(c)
		wanted, _ := r.Get(next)
		return !r.Live && !r.AtLaunch && !reflect.DeepEqual(old, wanted)
	})
}

// Variable returns a variable that is no setting, such as a library's, from where that library
// would read it or else from the env file.
func (c *Config) Variable(name string) string {
	return cmp.Or(strings.TrimSpace(os.Getenv(name)), strings.TrimSpace(c.envFile[name]))
}

// Notices returns what the operator should know about how the sources were read.
func (c *Config) Notices() []string { return slices.Clone(c.notices) }

// Bucket returns the bucket for uploads, or nil if they are kept on disk.
func Bucket(c *Config) (*blob.Bucket, error) {
	b := &blob.Bucket{
		URL: S3.Get(c), AccessKey: S3AccessKey.Get(c), SecretKey: S3SecretKey.Get(c),
		Region: S3Region.Get(c), VirtualHost: S3VirtualHost.Get(c),
	}

	switch {
	case b.URL == "":
		return nil, nil
	case b.AccessKey == "" || b.SecretKey == "":
		return nil, errors.New("s3 needs s3-access-key and s3-secret-key")
	}
	return b, nil
}
