// Package config holds the table of settings and resolves their values: a flag
// outranks the environment, which outranks an env file, which outranks the
// settings file. A value that is not understood is always an error.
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
	pinned  map[string]resolved // from flags and variables
	saved   map[string]any      // from the settings file
	shared  Shared              // from the database, or nil
	values  map[string]resolved // saved and shared, overlaid with pinned
	notices []string
	envFile map[string]string
}

type resolved struct {
	value    any
	pinnedBy string
}

// Load reads the flags and variables. Call WithFile to add the saved settings.
func Load(src Sources) (*Config, error) {
	envFile, err := ReadEnvFile(src.EnvFile)
	if err != nil {
		return nil, err
	}

	pinned := map[string]resolved{}
	for _, row := range table {
		origin, text, parse := src.lookup(row, envFile)
		if origin == "" {
			continue
		}

		value, err := row.read(origin, text, parse)
		if err != nil {
			return nil, err
		}
		pinned[row.Name] = resolved{value, origin}
	}

	c := &Config{pinned: pinned, envFile: envFile}
	c.notices = buzzNotices(src.EnvFile, envFile, pinned)
	return c.withSaved(nil), nil
}

// lookup finds the highest-ranking flag or variable for row.
func (src Sources) lookup(row Row, envFile map[string]string) (origin, text string, parse func(string) (any, error)) {
	if text, ok := src.Flags[row.Name]; ok {
		return "--" + row.Name, text, row.parse
	}

	for _, getenv := range []func(string) string{src.Getenv, func(name string) string { return envFile[name] }} {
		if getenv == nil {
			continue
		}

		if text := getenv(row.Variable()); strings.TrimSpace(text) != "" {
			return row.Variable(), text, row.parse
		}
		if text := getenv(row.Buzz); strings.TrimSpace(text) != "" {
			return row.Buzz, text, row.fromBuzz
		}
	}
	return "", "", nil
}

// read parses text, which came from origin. Empty text means the default.
func (r Row) read(origin, text string, parse func(string) (any, error)) (any, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return r.Default, nil
	}

	value, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s %w", origin, err)
	}
	return value, nil
}

func (c *Config) withSaved(saved map[string]any) *Config {
	next := &Config{
		pinned: c.pinned, saved: saved, shared: c.shared, values: map[string]resolved{},
		notices: c.notices, envFile: c.envFile,
	}
	for name, value := range saved {
		if c.shared == nil || !IsShared(name) {
			next.values[name] = resolved{value: value}
		}
	}

	for name, value := range c.shared {
		next.values[name] = resolved{value: value}
	}
	maps.Copy(next.values, c.pinned)
	return next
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

		value, err := row.read(name, changes[name], row.parse)
		if err != nil {
			return nil, err
		}

		if pin, ok := c.pinned[name]; ok {
			if reflect.DeepEqual(pin.value, value) {
				continue
			}
			return nil, fmt.Errorf("%s %w: %s sets it", name, ErrPinned, pin.pinnedBy)
		}
		saved[name] = value
		if strings.TrimSpace(changes[name]) == "" {
			delete(saved, name)
		}
	}
	return c.withSaved(saved), nil
}

func savable(name string) (Row, error) {
	i := slices.IndexFunc(table, func(r Row) bool { return r.Name == name })
	switch {
	case i < 0:
		return Row{}, fmt.Errorf("there is no setting %q; \"skep settings list\" shows them", name)
	case table[i].EnvOnly:
		return Row{}, fmt.Errorf("%s is given only by the variable %s", name, table[i].Variable())
	}
	return table[i], nil
}

// Show returns the row's value, masked if it is secret, and the flag or
// variable that pins it, if any.
func (c *Config) Show(row Row) (value any, pinnedBy string) {
	v, ok := c.values[row.Name]
	if !ok {
		return row.Default, ""
	}

	if text, _ := v.value.(string); row.Secret && text != "" {
		return mask(text), v.pinnedBy
	}
	return v.value, v.pinnedBy
}

// mask keeps of a secret URL what says where it leads, and of any other secret
// nothing.
func mask(secret string) string {
	u := urlOrEmpty(secret)
	if u.Host == "" {
		return "xxxxx"
	}
	u.RawQuery = ""
	return u.Redacted()
}

// NeedsReopen reports whether a setting that is not Live differs in next.
func (c *Config) NeedsReopen(next *Config) bool {
	return slices.ContainsFunc(table, func(r Row) bool {
		return !r.Live && !r.AtLaunch && !reflect.DeepEqual(c.value(r), next.value(r))
	})
}

func (c *Config) value(r Row) any {
	if v, ok := c.values[r.Name]; ok {
		return v.value
	}
	return r.Default
}

// Variable returns a variable that is no setting, such as a library's, from where that library
// would read it or else from the env file.
func (c *Config) Variable(name string) string {
	return cmp.Or(strings.TrimSpace(os.Getenv(name)), strings.TrimSpace(c.envFile[name]))
}

// Notices returns what the operator should know about how the sources were read.
func (c *Config) Notices() []string { return slices.Clone(c.notices) }

// Relay returns the settings that the relay itself follows.
func (c *Config) Relay() settings.Settings {
	s := settings.Default()
	for _, row := range table {
		if row.apply != nil {
			row.apply(&s, c)
		}
	}
	return s
}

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
