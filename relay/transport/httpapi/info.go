package httpapi

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
)

// infoRoutes are the socket itself, and what anyone may ask about the relay.
func infoRoutes() []route {
	public := func(pattern string, handle func(*call) error) route {
		return route{pattern: pattern, handle: handle, anyHost: true, anyOrigin: true}
	}

	probe := func(pattern string, handle func(*call) error) route {
		return route{pattern: pattern, handle: handle, anyHost: true, anyOrigin: true, probe: true}
	}

	return []route{
		{pattern: "GET /{$}", handle: (*call).root, anyHost: true, anyOrigin: true, plain: true},
		public("GET /info", (*call).info),
		probe("GET /health", (*call).alive),
		probe("GET /_liveness", (*call).alive),
		probe("GET /_readiness", (*call).ready),
		public("GET /.well-known/nostr.json", (*call).handles),
		{pattern: "GET /api/addresses", handle: (*call).addresses},
	}
}

func (c *call) root() error {
	c.w.Header().Add("Vary", "Accept")
	if strings.Contains(c.r.Header.Get("Accept"), "application/nostr+json") {
		return c.info()
	}

	if err := c.CheckHost(); err != nil {
		return err
	}

	if !strings.EqualFold(c.r.Header.Get("Upgrade"), "websocket") {
		if c.Chat.Built() && strings.Contains(c.r.Header.Get("Accept"), "text/html") {
			http.Redirect(c.w, c.r, "/chat/", http.StatusFound)
			return nil
		}
		return c.info()
	}

	if err := c.CheckOrigin(); err != nil {
		return err
	}
	return c.Sockets.Accept(c.w, c.r, c.Visit)
}

// info answers NIP-11. Only the icon depends on the host, so that nobody can use the
// document to learn which communities exist or what they are called.
func (c *call) info() error {
	s := c.Env.Settings.Load()
	nips := []int{1, 2, 9, 10, 11, 16, 17, 23, 25, 29, 33, 38, 40, 42, 45, 50, 56, 62, 70, 98}
	if !settings.Open.Get(s) { // Buzz Desktop reads 43 as "this relay is private"
		nips = append(nips, 43)
	}

	document := map[string]any{
		"name":                 "Skep",
		"description":          "A private team relay that speaks Buzz's protocol",
		"software":             "https://github.com/skep-relay/skep",
		"version":              c.Version,
		"pubkey":               c.Env.RelayKey.Public(), // where nostr-tools looks for the signer of groups
		"contact":              nil,
		"self":                 c.Env.RelayKey.Public(),
		"supported_nips":       nips,
		"supported_extensions": []string{"nip-er"},
		"limitation": map[string]any{
			"max_message_length":   settings.MaxFrameBytes.Get(s),
			"max_content_length":   protocol.MaxContentBytes,
			"max_event_tags":       protocol.MaxListItems,
			"max_subscriptions":    protocol.MaxSubscriptions,
			"max_filters":          protocol.MaxFilters,
			"max_limit":            protocol.MaxLimit,
			"max_subid_length":     protocol.MaxSubscriptionID,
			"min_pow_difficulty":   nil,
			"auth_required":        true,
			"payment_required":     false,
			"restricted_writes":    true,
			"due_delivery_mode":    "push",
			"max_not_before_delta": protocol.MaxReminderAheadSec,
		},
	}
	if c.Site.Community != nil && c.Site.Icon != "" {
		document["icon"] = c.Site.Icon
	}
	if url := settings.PairingURL.Get(s); url != "" {
		document["pairing_relay_url"] = url
	}
	return c.ok(document)
}

func (c *call) alive() error { return c.text(http.StatusOK, "ok") }

func (c *call) ready() error {
	if c.Sockets.Closed() {
		return c.reply(http.StatusServiceUnavailable, map[string]string{"status": "shutting_down"})
	}

	ctx, cancel := context.WithTimeout(c.ctx(), 2*time.Second)
	defer cancel()

	report, ready := map[string]any{"status": "not_ready"}, true
	for name, probe := range c.Probes {
		up := probe(ctx) == nil
		report[name], ready = up, ready && up
	}

	if !ready {
		return c.reply(http.StatusServiceUnavailable, report)
	}
	return c.ok(map[string]string{"status": "ready"})
}

// handles answers NIP-05. An unknown host has the same answer as an unknown name.
func (c *call) handles() error {
	name := strings.ToLower(c.r.URL.Query().Get("name"))
	names, relays := map[string]string{}, map[string][]string{}
	if c.Site.Community != nil && name != "" {
		key, err := get(c, func(tx store.Tx) (string, error) { return tx.Handles.Holder(name) })
		if err != nil {
			return err
		}
		if key != "" {
			names[name], relays[key] = key, []string{c.ShownAddress().WS()}
		}
	}

	return c.ok(map[string]any{"names": names, "relays": relays})
}
