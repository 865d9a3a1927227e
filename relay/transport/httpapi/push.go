package httpapi

import (
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/notification"
)

func pushRoutes() []route {
	return []route{
		{pattern: "GET /api/push/key", handle: (*call).pushKey},
		{pattern: "POST /api/push/subscribe", handle: (*call).subscribeToPush},
		{pattern: "POST /api/push/unsubscribe", handle: (*call).unsubscribeFromPush},
		{pattern: "POST /api/push/levels", handle: (*call).setPushLevels},
	}
}

func (c *call) pushKey() error { return c.ok(map[string]string{"key": c.Push.PublicKey()}) }

func (c *call) subscribeToPush() error {
	return c.changePush(func(tx *ingest.Tx, sub notification.Subscription) error {
		if err := notification.Admit(tx.Membership(), tx.Actor); err != nil {
			return err
		}

		sub.Member, sub.RenewedAt = tx.Actor, tx.Now.Unix()
		return notification.Subscribe(tx.Push, sub, c.Push.Allowed)
	})
}

func (c *call) unsubscribeFromPush() error {
	return c.changePush(func(tx *ingest.Tx, sub notification.Subscription) error {
		return tx.Push.Drop(tx.Actor, sub.Endpoint)
	})
}

func (c *call) setPushLevels() error {
	return c.changePush(func(tx *ingest.Tx, sub notification.Subscription) error {
		return notification.SetLevels(tx.Push, tx.Actor, sub.Levels)
	})
}

// changePush makes a member's write, given as much of a subscription as the body holds.
func (c *call) changePush(change func(*ingest.Tx, notification.Subscription) error) error {
	pass, body, err := c.member(payloadRequired)
	if err != nil {
		return err
	}

	var sub notification.Subscription
	if err := decode(body, &sub, "subscription"); err != nil {
		return err
	}

	err = c.Pipeline.Do(c.ctx(), c.Site.ID, pass.Key, func(tx *ingest.Tx) error { return change(tx, sub) })
	return c.answer(struct{}{}, err)
}
