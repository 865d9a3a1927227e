package control

import (
	"fmt"
	"net/http"
	"time"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
)

var changeRoutes = []route{
	always(api.AwaitChange, (*Server).awaitChange),
}

// changeWait ends the calls that the window's page has given up, of which the window tells nothing.
const changeWait = time.Minute

// awaitChange does not keep the relay open while it waits. One that closes counts as a change.
func (s *Server) awaitChange(r *http.Request, in api.SinceVersion) (api.ChangeVersion, error) {
	now, changed, err := s.changeVersion()
	if err != nil {
		return api.ChangeVersion{}, err
	}
	if now.Version != in.Since {
		return now, nil
	}

	select {
	case <-changed:
		now, _, err = s.changeVersion()
	case <-time.After(changeWait):
	case <-r.Context().Done():
	case <-s.lifetime.Done():
	}
	return now, err
}

func (s *Server) changeVersion() (now api.ChangeVersion, changed <-chan struct{}, _ error) {
	err := s.daemon.Use(func(relay *daemon.Instance) error {
		var count int64
		count, changed = relay.Managed.Next()
		now.Version = fmt.Sprintf("%d-%d", relay.StartedAt.UnixNano(), count)
		return nil
	})
	return now, changed, err
}
