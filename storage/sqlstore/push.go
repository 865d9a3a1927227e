package sqlstore

import "github.com/skep-relay/skep/relay/feature/notification"

type pushSubscriptions struct{ handle }

const (
	pushColumns = `endpoint, pubkey, p256dh, auth, all_channels, muted_channels, renewed_at`
	selectPush  = `SELECT ` + pushColumns + ` FROM push_subscriptions WHERE community = :community`
	deletePush  = `DELETE FROM push_subscriptions WHERE community = :community AND pubkey = ?`
)

var putPush = upsert("push_subscriptions", pushColumns, 1)

func pushRow(s *notification.Subscription) []any {
	return []any{&s.Endpoint, &s.Member, &s.Keys.P256dh, &s.Keys.Auth, spaced(&s.All), spaced(&s.Muted), &s.RenewedAt}
}

func (s pushSubscriptions) Put(sub notification.Subscription) error {
	return s.exec(putPush, pushRow(&sub)...)
}

func (s pushSubscriptions) Get(endpoint string) (*notification.Subscription, error) {
	return first(s.handle, pushRow, selectPush+` AND endpoint = ?`, endpoint)
}

func (s pushSubscriptions) All() ([]notification.Subscription, error) {
	return all(s.handle, pushRow, selectPush)
}

func (s pushSubscriptions) Of(key string) ([]notification.Subscription, error) {
	return all(s.handle, pushRow, selectPush+` AND pubkey = ? ORDER BY renewed_at DESC, endpoint`, key)
}

func (s pushSubscriptions) Drop(key, endpoint string) error {
	return s.exec(deletePush+` AND endpoint = ?`, key, endpoint)
}

func (s pushSubscriptions) DropAll(key string) error { return s.exec(deletePush, key) }
