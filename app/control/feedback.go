package control

import (
	"context"
	"net/http"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/protocol"
)

var feedbackRoutes = []route{{"GET /feedback", listFeedback}}

// Feedback is what a member sent from their app's feedback form.
type Feedback struct {
	ID        string `json:"id"`
	CreatedAt int64  `json:"created_at"`
	From      Person `json:"from"`
	// Category is bug, praise, needs-work or "".
	Category string `json:"category"`
	Text     string `json:"text"`
}

// Feedback lists the latest feedback, newest first.
func (c *Client) Feedback(ctx context.Context) ([]Feedback, error) {
	return request[[]Feedback](ctx, c, http.MethodGet, "/feedback", nil)
}

func listFeedback(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		entries, err := history.Entries(tx.Events, protocol.Filter{Kinds: []int{moderation.KindFeedback}}, moderation.MaxListed)
		if err != nil {
			return nil, err
		}
		return collect(entries, func(e *history.Entry) (Feedback, error) {
			from, err := person(tx, e.PubKey)
			return Feedback{ID: e.ID, CreatedAt: e.Time(), From: from, Category: e.Tag("category"), Text: e.Content}, err
		})
	})
}
