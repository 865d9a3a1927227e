package config

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// Bool reads true, yes, on or 1, and false, no, off or 0, in any letter case.
func Bool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("must be true or false, not %q", text)
}

func parseNegated(text string) (bool, error) {
	b, err := Bool(text)
	return !b, err
}

// Positive reads a whole number from 1 up. One too large for an int saturates.
func Positive(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if n < 1 || err != nil && !errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("must be a whole number from 1 up, not %q", text)
	}
	return n, nil
}

// Text takes any text.
func Text(text string) (string, error) { return text, nil }

// Path makes a path absolute, so that it means the same at the next start.
func Path(text string) (string, error) { return filepath.Abs(text) }

// OneOf reads one of some lower-case words, in any letter case.
func OneOf(words ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		if word := strings.ToLower(text); slices.Contains(words, word) {
			return word, nil
		}
		return "", fmt.Errorf("must be one of %s, not %q", strings.Join(words, ", "), text)
	}
}

// ListOf reads items that are separated by commas or white space.
func ListOf(parse func(string) (string, error)) func(string) ([]string, error) {
	return func(text string) ([]string, error) {
		list := []string{}
		for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
			item, err := parse(field)
			if err != nil {
				return nil, err
			}
			list = append(list, item)
		}
		return list, nil
	}
}

// Address reads an address to listen on: HOST:PORT, or a port on localhost.
func Address(text string) (string, error) {
	address := strings.ToLower(text)
	if !strings.Contains(address, ":") {
		address = "localhost:" + address
	}
	_, port, splitErr := net.SplitHostPort(address)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || splitErr != nil {
		return "", fmt.Errorf("must be a port, or an address like 127.0.0.1:3000, not %q", text)
	}
	return address, nil
}

func parseKind(text string) (string, error) {
	kind, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return "", fmt.Errorf("must hold numbers from 0 to 65535, not %q", text)
	}
	return strconv.FormatUint(kind, 10), nil
}

func parseSocketURL(text string) (string, error) {
	if u, err := url.Parse(text); err != nil || u.Host == "" || u.Scheme != "ws" && u.Scheme != "wss" {
		return "", fmt.Errorf("must be a ws or wss URL, not %q", text)
	}
	return text, nil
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
	address, err := community.ParseAddress(text)
	if err != nil || !strings.Contains(text, "://") {
		return "", fmt.Errorf("must be a URL with no path, like https://relay.example.com, not %q", text)
	}
	return address.HTTP(), nil
}

// parseRelayURL reads Buzz's RELAY_URL, which is set even where nothing is public.
func parseRelayURL(text string) (string, error) {
	if address, err := community.ParseAddress(text); err == nil && address.IsLoopback() {
		return "", nil
	}
	return parsePublicURL(text)
}

func parseOrigin(text string) (string, error) {
	origin := strings.ToLower(strings.TrimRight(text, "/"))
	if u, err := url.Parse(origin); origin != "*" && (err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host) {
		return "", fmt.Errorf("must hold origins like https://app.example.com, not %q", text)
	}
	return origin, nil
}

// parseNetwork returns an address or a network in CIDR form.
func parseNetwork(text string) (string, error) {
	if addr, err := netip.ParseAddr(text); err == nil {
		addr = addr.Unmap()
		return netip.PrefixFrom(addr, addr.BitLen()).String(), nil
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return "", fmt.Errorf("must hold addresses or networks like 127.0.0.1 or 10.0.0.0/8, not %q", text)
	}
	return prefix.Masked().String(), nil
}
