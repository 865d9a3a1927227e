package config

import (
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// Text takes any text.
func Text(text string) (string, error) { return text, nil }

// checkedBy takes any text that passes a check.
func checkedBy(check func(string) error) func(string) (string, error) {
	return func(text string) (string, error) { return text, check(text) }
}

// Path makes a path absolute, so that it means the same at the next start.
func Path(text string) (string, error) { return filepath.Abs(text) }

// Address reads an address to listen on: HOST:PORT, or a port on localhost.
func Address(text string) (string, error) {
	address := strings.ToLower(text)
	if !strings.Contains(address, ":") {
		address = "localhost:" + address
	}

	_, port, _ := net.SplitHostPort(address) // "" if it is no address
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", fmt.Errorf("must be a port, or an address like 127.0.0.1:3000, not %q", text)
	}
	return address, nil
}

func parseKey(text string) (string, error) {
	key, err := protocol.ParseKey(text)
	if err != nil {
		return "", fmt.Errorf("is not usable: %w", err)
	}
	return key, nil
}

func parseSecretKey(text string) (string, error) {
	signer, err := protocol.ParseSecret(text)
	if err != nil {
		return "", errors.New("must be a secret key: an nsec or 64 hex digits")
	}
	return signer.Secret(), nil
}

// parsePublicURL insists on a scheme, since signatures cover it.
func parsePublicURL(text string) (string, error) {
	invalid := fmt.Errorf("must be a URL with no path, like https://relay.example.com, not %q", text)
	if !strings.Contains(text, "://") {
		return "", invalid
	}

	address, err := community.ParseAddress(text)
	if err != nil {
		return "", invalid
	}
	return address.HTTP(), nil
}

// parseRelayURL reads Buzz's RELAY_URL, which is set even where nothing is public.
func parseRelayURL(text string) (string, error) {
	address, err := community.ParseAddress(text)
	if err != nil {
		return parsePublicURL(text)
	}
	if address.IsLoopback() {
		return "", nil
	}
	return parsePublicURL(text)
}

// parseDomain returns a public name, which may be given as its URL.
func parseDomain(text string) (string, error) {
	invalid := fmt.Errorf("must be a public name with no port, like chat.example.org, not %q", text)
	address, err := community.ParseAddress(text)
	if err != nil {
		return "", invalid
	}

	name := address.Name()
	isLocal := !strings.Contains(name, ".") || strings.HasSuffix(name, ".local")
	if isLocal || name != address.Host || net.ParseIP(name) != nil {
		return "", invalid
	}

	return name, nil
}

// localName leaves room in a DNS label for the number that tells two of one name apart.
var localName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,58}[a-z0-9])?$`)

func parseLocalName(text string) (string, error) {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(text), "."), ".local")
	if !localName.MatchString(name) {
		return "", errors.New("must be at most 60 letters, digits and inner hyphens, like hive or hive.local")
	}
	return name, nil
}
