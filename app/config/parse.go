package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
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
	n, _ := strconv.Atoi(text) // 0 if it is no number
	if n < 1 {
		return 0, fmt.Errorf("must be a whole number from 1 up, not %q", text)
	}
	return n, nil
}

// Text takes any text.
func Text(text string) (string, error) { return text, nil }

// checkedBy takes any text that passes a check.
func checkedBy(check func(string) error) func(string) (string, error) {
	return func(text string) (string, error) { return text, check(text) }
}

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

	_, port, _ := net.SplitHostPort(address) // "" if it is no address
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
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

// urlOrEmpty returns a URL with no host for text that is none.
func urlOrEmpty(text string) *url.URL {
	u, err := url.Parse(text)
	if err != nil {
		return &url.URL{}
	}
	return u
}

func parseSocketURL(text string) (string, error) {
	if u := urlOrEmpty(text); u.Host == "" || u.Scheme != "ws" && u.Scheme != "wss" {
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

func parseSecureURL(text string) (string, error) {
	if u := urlOrEmpty(text); u.Host == "" || u.Scheme != "https" {
		return "", fmt.Errorf("must be an https URL, not %q", text)
	}

	return text, nil
}

func parseOrigin(text string) (string, error) {
	origin := strings.ToLower(strings.TrimRight(text, "/"))
	if u := urlOrEmpty(origin); origin != "*" && (u.Host == "" || origin != u.Scheme+"://"+u.Host) {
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

func parseGetAuth(text string) (string, error) {
	required, err := Bool(text)
	if required {
		return string(settings.ReadsByMembers), err
	}
	return string(settings.ReadsByLink), err
}

func parseMegabytes(text string) (int, error) {
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), 10, 31)
	if err != nil {
		return 0, fmt.Errorf("must be a whole number of megabytes, or 0 for no limit, not %q", text)
	}
	return int(n), nil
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

// parseCallableHost reads a host, a host and port, or a pasted URL, which stands for
// only its own port.
func parseCallableHost(text string) (string, error) {
	address := strings.ToLower(text)
	if !strings.Contains(address, "://") {
		address = "//" + address
	}

	u := urlOrEmpty(address)
	if u.Hostname() == "" || strings.Contains(u.Host, "*") || u.Scheme == "" && u.Path != "" {
		return "", fmt.Errorf("must name single hosts, like nas.local or 192.168.1.20:8123, not %q", text)
	}

	if port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]); port != "" {
		return net.JoinHostPort(u.Hostname(), port), nil
	}
	return u.Host, nil
}
