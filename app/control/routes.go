package control

import (
	"net/http"
	"slices"
)

func routes() []route {
	return slices.Concat(
		statusRoutes,
		changeRoutes,
		setupRoutes,
		settingRoutes,
		doctorRoutes,
		activityRoutes,
		memberRoutes,
		scopeRoutes,
		allowlistRoutes,
		agentRoutes,
		inviteRoutes,
		policyRoutes,
		channelRoutes,
		restrictionRoutes,
		reportRoutes,
		erasureRoutes,
		retentionRoutes,
		auditRoutes,
		communityRoutes,
		hostRoutes,
		sharingRoutes,
		workflowRoutes,
		runRoutes,
		fileRoutes,
		repositoryRoutes,
		backupRoutes,
		transferRoutes,
		slackRoutes,
		browserRoutes,
		windowRoutes,
	)
}

func (s *Server) addRoutes() {
	for _, route := range routes() {
		s.mux.Handle(route.Pattern(), s.serve(route))
	}

	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		const text = "the running Skep does not know %s %s: it may be another version"
		s.writeError(w, r, refuse(http.StatusNotFound, text, r.Method, r.URL.Path))
	})
}
