package config

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skep-relay/skep/relay/base/settings"
)

var errEmptyFile = errors.New("is empty")

// ReadEnvFile returns the variables in a .env file, or none if the path is "".
func ReadEnvFile(path string) (map[string]string, error) {
	if path == "" {
		return nil, nil
	}

	text, err := ReadText(path)
	if err != nil {
		return nil, fmt.Errorf("--env-file: %w", err)
	}

	vars, err := godotenv.Unmarshal(text + "\n")
	if err != nil {
		// The library's error quotes the rest of the file, secrets and all.
		return nil, fmt.Errorf("%s has a line that is not NAME=value, or a quote that is not closed", path)
	}
	return vars, nil
}

// ReadText reads a text file that a person saved, heeding its byte order mark. An empty
// one is an error: it is what a failed export leaves, and must not clear anything.
func ReadText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}

	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return "", err
	}

	if strings.TrimSpace(text) == "" {
		return "", fmt.Errorf("%s %w", path, errEmptyFile)
	}
	return text, nil
}

// buzzNotices says where Skep reads an env file otherwise than Buzz would.
func (c *Config) buzzNotices(path string) []string {
	var notices []string
	if c.envFile["DATABASE_URL"] != "" {
		notices = append(notices, "DATABASE_URL in "+path+" is ignored: "+
			"Skep keeps its own database and leaves Buzz's alone.")
	}
	if c.envFile["REDIS_URL"] != "" {
		notices = append(notices, "REDIS_URL in "+path+" is ignored: Skep needs no Redis. To use one, set SKEP_REDIS.")
	}

	if path != "" && settings.Open.PinnedBy(c) == "" {
		notices = append(notices, path+" does not set "+settings.Open.Buzz+". Buzz would let anyone in; "+
			"Skep stays private unless the setting \"open\" is on.")
	}
	return notices
}
