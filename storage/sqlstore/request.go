package sqlstore

import "github.com/skep-relay/skep/relay/feature/invite"

const (
	requestColumns = `id, invite, pubkey, name, policy, asked_at, answer, ends_at, source`
	ofRequests     = ` FROM join_requests WHERE community = :community`
)

var putRequest = upsert("join_requests", requestColumns, 1)

func requestRow(r *invite.Request) []any {
	return []any{&r.ID, &r.Invite, &r.Key, &r.Name, &r.Policy, &r.AskedAt, (*string)(&r.Answer), &r.EndsAt, &r.Source}
}

func (s invites) PutRequest(r invite.Request) error { return s.exec(putRequest, requestRow(&r)...) }

func (s invites) Request(id string, now int64) (*invite.Request, error) {
	return first(s.handle, requestRow, `SELECT `+requestColumns+ofRequests+` AND id = ? AND ends_at > ?`, id, now)
}

func (s invites) Waiting(now int64) ([]invite.Request, error) {
	return all(s.handle, requestRow, `SELECT `+requestColumns+ofRequests+` AND answer = '' AND ends_at > ?
		AND invite NOT IN (SELECT id FROM invites WHERE community = :community
			AND (revoked_at <> 0 OR uses >= max_uses))
		ORDER BY asked_at, id`, now)
}

func (s invites) ForgetRequest(id string) error { return s.exec(`DELETE`+ofRequests+` AND id = ?`, id) }

func (s invites) ForgetRequestsBy(key string) error {
	return s.exec(`DELETE`+ofRequests+` AND pubkey = ?`, key)
}

func (s invites) PruneRequests(now int64) error {
	return s.exec(`DELETE`+ofRequests+` AND ends_at <= ?`, now)
}
