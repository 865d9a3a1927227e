package control

import (
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/app/daemon"
)

// route is a call that needs the relay. Its pattern is a method and a path
// after Prefix.
type route struct {
	pattern string
	handle  func(*call) (any, error)
}

func routes() []route {
	return slices.Concat(
		inviteRoutes,
		memberRoutes,
		removalRoutes,
		agentRoutes,
		pauseRoutes,
		activityRoutes,
		doorRoutes,
		channelRoutes,
		workflowRoutes,
		scopeRoutes,
		allowlistRoutes,
		restrictionRoutes,
		reportRoutes,
		feedbackRoutes,
		auditRoutes,
		policyRoutes,
		communityRoutes,
		hostRoutes,
		sharingRoutes,
		repositoryRoutes,
		fileRoutes,
		transferRoutes,
		chatRoutes,
	)
}

func (s *Server) addRoutes() {
	// These work while the relay is down, or reopen it.
	s.handle("GET /status", s.status)
	s.handle("GET /attention", s.attention)
	s.handle("GET /doctor", s.doctor)
	s.handle("POST /keychain", s.moveToKeychain)
	s.handle("POST /retry", s.retry)
	s.handle("POST /setup", s.setup)
	s.handle("POST /console", s.newConsoleLink)
	s.handle("GET /settings", s.listSettings)
	s.handle("PATCH /settings", s.changeSettings)
	s.handle("POST /redis/ping", s.pingRedis)
	s.handle("POST /window/show", s.showWindow)
	s.handle("POST /window/await", s.awaitLaunch)
	s.addBackupRoutes()

	for _, route := range routes() {
		s.handle(route.pattern, func(r *http.Request) (any, error) { return s.withRelay(r, route.handle) })
	}
	s.mux.Handle("/", s.answer(func(r *http.Request) (any, error) {
		return nil, refuse(http.StatusNotFound, "the running Skep does not know %s %s: it may be another version", r.Method, r.URL.Path)
	}))
}

func (s *Server) handle(pattern string, handle func(*http.Request) (any, error)) {
	s.mux.Handle(strings.Replace(pattern, " ", " "+Prefix, 1), s.answer(handle))
}

// withRelay runs handle in the community that r picks.
func (s *Server) withRelay(r *http.Request, handle func(*call) (any, error)) (out any, err error) {
	err = s.daemon.Use(func(in *daemon.Instance) error {
		_ = in.CatchUp(r.Context()) // What is in memory is still of use while the database is down.
		c := &call{Instance: in, r: r, ctx: r.Context()}
		if c.community, err = pickCommunity(in, r.URL.Query().Get("community")); err == nil {
			out, err = handle(c)
		}
		return in.ExplainDamage(err)
	})
	return out, err
}
