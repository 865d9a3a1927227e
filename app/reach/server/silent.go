package server

import (
	"crypto/tls"
	"net"
	"net/http"
	"sync"

	"github.com/skep-relay/skep/relay/base/admission"
)

// MaxSilent is how many connections of a listener may be waiting for a request's headers.
const MaxSilent = 2048

// limitSilent returns an http.Server's ConnState, which past MaxSilent drops the
// connection that has waited longest.
func limitSilent() func(net.Conn, http.ConnState) {
	silent := admission.NewLobby(MaxSilent)
	var places sync.Map // of *admission.Place, by net.Conn
	return func(conn net.Conn, state http.ConnState) {
		if place, waited := places.LoadAndDelete(conn); waited {
			place.(*admission.Place).Leave()
		}
		if state != http.StateNew && state != http.StateIdle {
			return
		}

		raw := conn
		if secure, ok := conn.(*tls.Conn); ok {
			raw = secure.NetConn() // Its own Close would wait to say goodbye.
		}
		places.Store(conn, silent.Enter(1, func() { _ = raw.Close() }))
	}
}
