package community

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// Address is a host that a community answers to, with its scheme.
type Address struct {
	Host   string // as NormalHost spells it
	Secure bool
}

// HTTP returns the address as an http or https URL without a path.
func (a Address) HTTP() string { return a.url("http") }

// WS returns the address as a ws or wss URL without a path.
func (a Address) WS() string { return a.url("ws") }

func (a Address) url(scheme string) string {
	if a.Secure {
		scheme += "s"
	}
	return scheme + "://" + a.Host
}

// Name returns the host without its port and brackets.
func (a Address) Name() string { return (&url.URL{Host: a.Host}).Hostname() }

// IsLoopback reports whether the address can only mean this computer.
func (a Address) IsLoopback() bool {
	ip, _ := netip.ParseAddr(a.Name()) // The zero address is no loopback.
	return a.Name() == "localhost" || ip.IsLoopback()
}

// NormalHost returns the one spelling of a Host header, by Buzz's rule.
func NormalHost(host string) string {
	host = strings.ToLower(strings.TrimSpace(host))
	host, cut := strings.CutSuffix(host, ":443")
	if !cut {
		host = strings.TrimSuffix(host, ":80")
	}
	return strings.TrimSuffix(host, ".")
}

// ParseAddress reads an address as people type it: an http, https, ws or wss URL,
// or a bare host, which is taken for plain http.
func ParseAddress(text string) (Address, error) {
	text = strings.Trim(text, " \t\r\n\ufeff")
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}

	u, err := url.Parse(text)
	if err != nil {
		return Address{}, errors.New("not an address: give one like https://chat.example.org")
	}
	if u.Hostname() == "" {
		return Address{}, errors.New("not an address: give one like https://chat.example.org")
	}

	secure, known := map[string]bool{"http": false, "ws": false, "https": true, "wss": true}[u.Scheme]
	if !known {
		return Address{}, fmt.Errorf("an address starts with http, https, ws or wss, not %s", u.Scheme)
	}
	if u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" {
		return Address{}, errors.New(
			"an address is a host and port alone: clients cannot reach a relay under a path or behind a password")
	}
	host, err := wireHost(u)
	return Address{Host: NormalHost(host), Secure: secure}, err
}

// hostNames is idna.Lookup, but for also refusing empty and overlong labels.
var hostNames = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.VerifyDNSLength(true))

// wireHost returns what a client would send as Host for the URL.
func wireHost(u *url.URL) (string, error) {
	host := strings.TrimSuffix(u.Hostname(), ".")
	if !utf8.ValidString(host) { // idna would encode it, to a name that it then refuses
		return "", fmt.Errorf("%q is not a host name", u.Hostname())
	}

	if ip, _ := netip.ParseAddr(host); ip.Is6() {
		host = "[" + ip.String() + "]"
	} else {
		ascii, err := hostNames.ToASCII(host)
		if err != nil {
			return "", fmt.Errorf("%q is not a host name", u.Hostname())
		}
		host = strings.TrimRight(ascii, ".") // idna lets final dots through in a name that is not ASCII
	}
	if u.Port() == "" {
		return host, nil
	}

	port, err := strconv.ParseUint(u.Port(), 10, 16)
	if err != nil {
		return "", fmt.Errorf("%s is not a port: give one from 1 to 65535", u.Port())
	}
	if port == 0 {
		return "", fmt.Errorf("%s is not a port: give one from 1 to 65535", u.Port())
	}
	return fmt.Sprintf("%s:%d", host, port), nil
}

// String returns HTTP.
func (a Address) String() string { return a.HTTP() }
