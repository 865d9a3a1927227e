package desktop

import (
	"context"
	"fmt"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/relay/feature/invite"
)

// waitingNewcomers notices who asks for approval, in any community.
type waitingNewcomers struct {
	client *client.Client
	told   map[string]bool // the requests as last read, by community and id
}

// news tells of those who wait if one has come since the last call, or returns "".
func (w *waitingNewcomers) news(ctx context.Context) string {
	communities, err := api.ListCommunities.Call(ctx, w.client, nil)
	if err != nil {
		return ""
	}

	someoneNew, advice := false, "Open Skep to admit or decline them."
	present := map[string]bool{}
	for _, community := range communities {
		client := *w.client
		client.Community = community.ID
		waiting, err := api.ListJoinRequests.Call(ctx, &client, nil)
		if err != nil {
			return ""
		}

		for _, request := range waiting {
			id := community.ID + " " + request.ID
			someoneNew = someoneNew || !w.told[id]
			present[id] = true
		}

		// A notification holds nothing that a user wrote, so it cannot name the community.
		if len(waiting) > 0 && !community.Default {
			advice = "Open Skep, and choose their community, to admit or decline them."
		}
	}

	// In a full queue one request pushes out another, and a flood must not notify without end.
	flooded := len(w.told) >= invite.MaxWaiting && len(present) <= len(w.told)
	w.told = present

	switch {
	case !someoneNew || flooded:
		return ""
	case len(present) == 1:
		return advice
	}
	return fmt.Sprintf("%d newcomers are waiting. %s", len(present), advice)
}
