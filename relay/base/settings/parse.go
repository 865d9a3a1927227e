package settings

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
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

// oneOf reads one of some lower-case words, in any letter case.
func oneOf(words ...string) func(string) (string, error) {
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

// URLOf reads a URL that has one of some schemes. What names such a URL in the error.
func URLOf(what string, schemes ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		if u := urlOrEmpty(text); u.Host == "" || !slices.Contains(schemes, u.Scheme) {
			return "", fmt.Errorf("must be %s, not %q", what, text)
		}
		return text, nil
	}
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
		return ReadsByMembers, err
	}
	return ReadsByLink, err
}

func parseMegabytes(text string) (int, error) {
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), 10, 31)
	if err != nil {
		return 0, fmt.Errorf("must be a whole number of megabytes, or 0 for no limit, not %q", text)
	}
	return int(n), nil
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
