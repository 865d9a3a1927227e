package gate_test

import (
	"strings"
	"testing/fstest"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/media"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// features are the options that give the relay every route.
var features = []Option{AdmitAgents, withChat}

// routes has a row for each of the relay's routes, by its pattern.
var routes = map[string]route{
	"GET /{$}":                    {ask: get("/"), want: anyone(200)},
	"GET /info":                   {ask: get("/info"), want: anyone(200)},
	"GET /health":                 {ask: get("/health"), want: anyone(200)},
	"GET /_liveness":              {ask: get("/_liveness"), want: anyone(200)},
	"GET /_readiness":             {ask: get("/_readiness"), want: anyone(200)},
	"GET /.well-known/nostr.json": {ask: get("/.well-known/nostr.json?name=x"), want: anyone(200)},

	"POST /events": {
		ask: func(c caller) int { return c.call("POST", "/events", c.sign(1, "hello")) }, want: members(200),
	},
	"POST /chat/turned-away": {ask: post("/chat/turned-away", F{}), want: anyone(200)},

	"POST /query": {ask: post("/query", L{F{"kinds": L{1}}}), want: members(200)},
	"POST /count": {ask: post("/count", L{F{"kinds": L{1}}}), want: members(200)},

	// A member whose scopes are narrowed must not be stranded either.
	"GET /api/addresses": {ask: get("/api/addresses"), want: each[int]{401, 403, 403, 403, 200, 200, 200, 200}},

	"POST /api/invites": {ask: post("/api/invites", F{}), want: managers(200)},
	"GET /api/invites":  {ask: get("/api/invites"), want: managers(200)},
	"POST /api/invites/revoke": {
		ask:  func(c caller) int { return c.call("POST", "/api/invites/revoke", F{"code": c.Invite(F{})}) },
		want: managers(200),
	},
	"POST /api/invites/claim": {
		ask:  func(c caller) int { return c.call("POST", "/api/invites/claim", F{"code": c.Invite(F{})}) },
		want: each[int]{401, 200, 200, 200, 200, 200, 200, 200},
	},
	"GET /api/invites/waiting":  {ask: get("/api/invites/waiting"), want: managers(200)},
	"POST /api/invites/admit":   {ask: post("/api/invites/admit", F{"id": "nobody"}), want: managers(404)},
	"POST /api/invites/decline": {ask: post("/api/invites/decline", F{"id": "nobody"}), want: managers(404)},

	"GET /moderation/reports":    {ask: get("/moderation/reports"), want: managers(200)},
	"GET /moderation/audit":      {ask: get("/moderation/audit"), want: managers(200)},
	"GET /moderation/restricted": {ask: get("/moderation/restricted"), want: managers(200)},

	"GET /api/join-policy":         {ask: get("/api/join-policy"), want: anyone(200)},
	"GET /api/join-policy/terms":   {setUp: setPolicy, ask: get("/api/join-policy/terms"), want: anyone(200)},
	"GET /api/join-policy/privacy": {setUp: setPolicy, ask: get("/api/join-policy/privacy"), want: anyone(200)},
	"POST /api/invites/accept-policy": {
		setUp: setPolicy,
		ask:   post("/api/invites/accept-policy", F{"code": "any", "policy_version": policy.Version()}),
		want:  anyone(200),
	},

	"GET /git/{owner}/{repo}/info/refs":         gitRoute("GET", "/info/refs?service=git-upload-pack", nil),
	"POST /git/{owner}/{repo}/git-upload-pack":  gitRoute("POST", "/git-upload-pack", "0000"),
	"POST /git/{owner}/{repo}/git-receive-pack": gitRoute("POST", "/git-receive-pack", "0000"),

	"PUT /upload":       {ask: upload("/upload"), want: members(200)},
	"PUT /media/upload": {ask: upload("/media/upload"), want: members(200)},
	"HEAD /upload":      {ask: checkUpload, want: members(200)},
	"GET /list/{key}":   {ask: listFiles, want: members(200)},
	"GET /{name}":       {setUp: storePicture, ask: byHash("GET", media.Get), want: members(200)},
	"DELETE /{name}":    {ask: byHash("DELETE", media.Delete), want: members(404)},
	"GET /media/{name}": {setUp: storePicture, ask: download, want: members(200)},

	"GET /pair":                   {ask: pair, want: anyone(101)},
	"GET /huddle/{channel}/audio": {ask: huddle, want: each[int]{403, 403, 403, 403, 403, 101, 101, 101}},

	"POST /hooks/{id}":                hookRoute(""),
	"POST /hooks/{id}/{secret}":       hookRoute("/guess"),
	"POST /hooks/{id}/{secret}/slack": hookRoute("/guess/slack"),

	"GET /workflows/{id}/runs":                 runRoute("/runs", 200),
	"GET /workflows/{id}/runs/{run}/approvals": runRoute("/runs/none/approvals", 404),

	"GET /api/push/key": {ask: get("/api/push/key"), want: anyone(200)},
	// It takes leave to read, and no owner's tag. Those who have that are told that this is no subscription.
	"POST /api/push/subscribe": {
		ask: post("/api/push/subscribe", F{}), want: each[int]{401, 403, 403, 403, 403, 403, 400, 400},
	},
	"POST /api/push/unsubscribe": {
		ask: post("/api/push/unsubscribe", F{}), want: each[int]{401, 403, 403, 403, 200, 200, 200, 200},
	},
	"POST /api/push/levels": {
		ask: post("/api/push/levels", F{}), want: each[int]{401, 403, 403, 403, 200, 200, 200, 200},
	},

	"GET /chat/{file...}": {ask: get("/chat/"), want: anyone(200)},
	"GET /invite/{code}": {
		ask: func(c caller) int { return c.call("GET", "/invite/"+c.Invite(F{}), nil) }, want: anyone(200),
	},
	"POST /invite/{code}": {
		ask: func(c caller) int { return c.call("POST", "/invite/"+c.Invite(F{}), "") }, want: anyone(200),
	},
	"POST /api/tickets/ask": {
		ask: post("/api/tickets/ask", F{"name": "Ada"}), want: each[int]{401, 200, 200, 200, 200, 200, 200, 200},
	},
	"POST /api/tickets/claim": {
		ask:  func(c caller) int { return c.call("POST", "/api/tickets/claim", F{"code": adminTicket(c.Server)}) },
		want: each[int]{401, 200, 200, 200, 200, 200, 200, 200},
	},
}

func withChat(cfg *relay.Config, _ string) { cfg.Chat = fstest.MapFS{"index.html": {}} }

func adminTicket(s *Server) (code string) {
	s.Operate(func(tx *ingest.Tx) error {
		link, err := tx.TicketRules().AdminLink("")
		code = link.URL[strings.LastIndex(link.URL, "=")+1:]
		return err
	})
	return code
}

var policy = invite.Policy{Terms: "Be kind.", Privacy: "We keep messages."}

func setPolicy(s *Server) {
	s.Operate(func(tx *ingest.Tx) error {
		_, err := tx.InviteRules().SetPolicy(policy)
		return err
	})
}
