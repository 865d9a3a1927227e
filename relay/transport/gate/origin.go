package gate

import (
	"net/url"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
)

// tauriOrigins are those of Buzz Desktop's window.
var tauriOrigins = []string{"tauri://localhost", "http://tauri.localhost", "https://tauri.localhost"}

// AnyOrigin reports whether every web page may call the relay. That is safe on a
// private one, where a page can do nothing without a member's signature, unless the
// operator has named the origins.
func (v *Visit) AnyOrigin() bool {
	s := v.gate.Env.Settings.Load()
	origins := settings.CORSOrigins.Get(s)
	return slices.Contains(origins, "*") || !settings.Open.Get(s) && len(origins) == 0
}

// CheckOrigin refuses a web page that may not call the relay. Without this, any site
// could make a key and read an open relay through its visitor's localhost.
func (v *Visit) CheckOrigin() error {
	origins := settings.CORSOrigins.Get(v.gate.Env.Settings.Load())
	known := func(origin string) bool { return strings.EqualFold(strings.TrimSuffix(origin, "/"), v.Origin) }
	if v.Origin == "" || v.AnyOrigin() || v.ownOrigin() ||
		slices.ContainsFunc(tauriOrigins, known) || slices.ContainsFunc(origins, known) {
		return nil
	}
	return protocol.Restricted("this web page's origin may not use the relay").About(v.Origin).
		Because(protocol.CauseForeignOrigin, "A web page called from an origin that is not allowed.")
}

func (v *Visit) ownOrigin() bool {
	u, err := url.Parse(v.Origin)
	if err != nil {
		return false
	}
	if u.Host == "" {
		return false
	}

	site, known := v.gate.Env.Directory.Lookup(u.Host)
	return community.Address{Host: u.Host}.IsLoopback() || known && v.Site.Community != nil && site.ID == v.Site.ID
}
