//go:build desktop

package desktop

import (
	"context"
	"fmt"

	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/app/control/api"
)

// waitingNewcomers notices who asks for approval.
type waitingNewcomers struct {
	client *control.Client
	told   map[string]bool // the requests as last read, by id
}

// news tells of those who wait if one has come since the last call, or returns "".
func (w *waitingNewcomers) news(ctx context.Context) string {
	waiting, err := api.ListJoinRequests.Call(ctx, w.client, nil)
	if err != nil {
		return ""
	}

	someoneNew := false
	present := map[string]bool{}
	for _, request := range waiting {
		someoneNew = someoneNew || !w.told[request.ID]
		present[request.ID] = true
	}
	w.told = present

	switch {
	case !someoneNew:
		return ""
	case len(waiting) == 1:
		return "Open Skep to admit or decline them."
	}
	return fmt.Sprintf("%d newcomers are waiting. Open Skep to admit or decline them.", len(waiting))
}
