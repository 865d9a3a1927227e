// Package gate is what stands between a request and the relay, the same for every
// transport: which community, from where, is the key admitted, is its token unused,
// is it within quota. Each step fails closed, and each refusal reaches the door log.
package gate

import (
	"context"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Gate holds what the checks need.
type Gate struct {
	Env      *env.Env
	Pipeline *ingest.Pipeline
	Limiter  admission.Limiter
	Replay   auth.ReplayStore
}

// Visit is one request, or one socket.
type Visit struct {
	gate *Gate

	Site      community.Site // its Community is nil if the host is unknown
	Peer      netip.Addr     // the caller, behind any trusted proxy
	Origin    string
	Transport string // "http" or "websocket"
	// PeerHidden is set if Peer may be a proxy, which all its callers have in common.
	PeerHidden bool

	host string
	// secure is set if the caller seems to have used TLS. It is only a hint for the door log.
	secure bool
	key    atomic.Pointer[string] // that the caller has proved
	// direct is set for a program on this computer. Tunnels arrive from loopback too,
	// so nothing is direct once there is a public URL or a forwarding header.
	direct bool
	// relayed is set if a proxy or a tunnel may have passed the request on.
	relayed bool
	// misaddressed is set if the host is a loopback name that is not for this caller.
	misaddressed bool
	// cameBy is the name of the listener, if that answers to no other and the host is another.
	cameBy string
}

// Arrive finds out where a request comes from, and which community it is for.
func (g *Gate) Arrive(r *http.Request) *Visit {
	v := &Visit{gate: g, Origin: r.Header.Get("Origin"), Transport: "http"}
	remote, _ := netip.ParseAddrPort(r.RemoteAddr)
	hop := plain(remote.Addr())
	trusted := parseProxies(settings.TrustedProxies.Get(g.Env.Settings.Load()))
	v.Peer, v.host = trusted.source(r, hop)
	v.Site, _ = g.Env.Directory.Lookup(v.host)
	v.Site.Secure = v.Site.Secure || r.TLS != nil && v.Site.Local
	v.secure = r.TLS != nil || strings.EqualFold(r.Header.Get("X-Forwarded-Proto"), "https")
	v.direct = hop.IsLoopback() && !forwarded(r) && !g.Env.Directory.HasPublicURL()
	v.relayed = !v.direct && (hop.IsLoopback() || trusted.have(hop))
	v.PeerHidden = v.Peer == hop && (v.relayed || forwarded(r))
	if v.Site.Local && v.Site.IsLoopback() && !v.mayUseLoopback(hop.IsLoopback() || trusted.have(hop), forwarded(r)) {
		v.Site, v.misaddressed = community.Site{}, true
	}
	if v.cameBy = otherName(r); v.cameBy != "" {
		v.Site = community.Site{}
	}
	return v
}

// mayUseLoopback reports whether a caller may reach the first community as "localhost",
// which anyone can put in Host. Near is set for a connection from this computer or a
// trusted proxy.
//
// On another computer that name is another relay's, and what was signed for it must not
// count here. Nor may a proxy that publishes only other communities lead to the first.
func (v *Visit) mayUseLoopback(near, forwarded bool) bool {
	published := slices.ContainsFunc(v.Site.Hosts, func(a community.Address) bool { return !a.IsLoopback() })
	return near && (published || !forwarded || !v.gate.Env.Directory.HasPublicURL())
}

// CheckHost refuses a request for a host that is no community's.
func (v *Visit) CheckHost() error {
	if v.Site.Community != nil {
		return nil
	}

	host := community.NormalHost(v.host)
	if v.cameBy != "" {
		return community.ErrUnknownHost.Because(protocol.CauseUnknownHost,
			"It asked for %.200s at %s, which answers to no other name.", host, v.cameBy)
	}
	if v.misaddressed {
		return community.ErrUnknownHost.Because(protocol.CauseUnknownHost,
			"It asked for %.200s from another computer. "+
				"If its address is one that forwards the port, such as a container's host, "+
				"add that to trusted-proxies.", host)
	}

	return community.ErrUnknownHost.About(community.Address{Host: host, Secure: v.secure}.HTTP()).
		Because(protocol.CauseUnknownHost, "It asked for %.200s, which is not one of this relay's addresses.", host)
}

// ShownAddress returns the address that a reply may name as the one called. A proxy
// that rewrites Host must not make the relay give its inner address away.
func (v *Visit) ShownAddress() community.Address {
	if v.relayed && (v.Site.Local || v.Site.IsLoopback()) {
		return v.gate.Env.Directory.Preferred(v.Site.ID)
	}
	return v.Site.Address
}

// Admit decides whether a proven key may come in. It changes nothing.
func (v *Visit) Admit(ctx context.Context, id auth.Identity) (member.Pass, error) {
	v.Proved(id.Key)
	e := v.gate.Env
	return store.Get(ctx, e.DB, v.Site.ID, func(tx store.Tx) (member.Pass, error) {
		return e.Membership(tx.Members, e.Clock.Now()).Admit(id)
	})
}

// RecordOwner notes whose agent an admitted key is, if that is news. Call it only for a
// proof that cannot have been used before: anyone can vouch for any key, so whoever had
// captured a token could make themselves its signer's owner.
func (v *Visit) RecordOwner(ctx context.Context, pass member.Pass) error {
	if !pass.NewOwner {
		return nil
	}
	return v.gate.Pipeline.Do(ctx, v.Site.ID, pass.Key, func(tx *ingest.Tx) error {
		return tx.Roster().RecordOwner(pass.Owners[0])
	})
}

// Introduce is Admit and RecordOwner, for a key that has answered a challenge.
func (v *Visit) Introduce(ctx context.Context, id auth.Identity) error {
	pass, err := v.Admit(ctx, id)
	if err != nil {
		return err
	}
	return v.RecordOwner(ctx, pass)
}
