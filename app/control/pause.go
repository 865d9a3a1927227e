package control

import (
	"context"
	"net/http"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/relay/core/ingest"
)

var pauseRoutes = []route{
	{"PUT /members/{key}/paused", withKey(pause)},
}

type pausing struct {
	Paused bool `json:"paused"`
}

// Pause stops a key and its agents from writing, or lets them again. They stay
// connected and can read. The key need not be on the roster.
func (c *Client) Pause(ctx context.Context, key string, paused bool) (Person, error) {
	return request[Person](ctx, c, http.MethodPut, memberPath(key)+"/paused", pausing{paused})
}

func pause(c *call, key string) (any, error) {
	in, err := decode[pausing](c.r)
	if err != nil {
		return nil, err
	}
	return c.write(func(tx *ingest.Tx) (any, error) {
		if err := tx.Roster().SetPaused(key, in.Paused); err != nil {
			return nil, err
		}
		return person(tx.Tx, key)
	})
}

// PauseAgents pauses every key that has an owner, those yet to come too, or lifts
// that. A key that was paused by itself stays so.
func (c *Client) PauseAgents(ctx context.Context, paused bool) error {
	_, err := c.ChangeSettings(ctx, map[string]any{config.AgentsPaused.Name: paused})
	return err
}
