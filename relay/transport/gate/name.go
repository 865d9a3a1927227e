package gate

import (
	"context"
	"net/http"

	"github.com/skep-relay/skep/relay/base/community"
)

type onlyNameKey struct{}

// OnlyAs serves the relay on a listener that was published under one name. Anyone can put another in
// Host, and must not reach by it a community or an address that was meant for the local network.
func OnlyAs(name string, relay http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		relay.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), onlyNameKey{}, name)))
	})
}

// otherName returns the name that a request's listener is kept to, if the request asks for another.
func otherName(r *http.Request) string {
	name, _ := r.Context().Value(onlyNameKey{}).(string)
	if asked := (community.Address{Host: community.NormalHost(r.Host)}); asked.Name() == name {
		return ""
	}

	return name
}
