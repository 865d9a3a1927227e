package sqlstore

import "github.com/skep-relay/skep/relay/feature/invite"

type invites struct{ handle }

const (
	inviteColumns = `id, hash, label, address, created_by, created_at, expires_at,
		max_uses, uses, guest, revoked_at, scopes, channels, needs_approval, history`
	selectInvite  = `SELECT ` + inviteColumns + ` FROM invites WHERE community = :community`
	ofJoins       = ` FROM invite_joins WHERE community = :community`
	stillOpen     = ` AND revoked_at = 0 AND expires_at > ? AND (max_uses IS NULL OR uses < max_uses)`
	newestInvites = ` ORDER BY created_at DESC, id DESC`
	policyColumns = `terms, privacy, require_age`
)

var (
	putInvite = upsert("invites", inviteColumns, 1)
	putPolicy = upsert("join_policies", policyColumns, 0)
)

func inviteRow(i *invite.Invite) []any {
	return []any{
		&i.ID, &i.Hash, &i.Label, &i.Address, &i.CreatedBy, &i.CreatedAt, &i.ExpiresAt, &i.MaxUses, &i.Uses,
		&i.Grant.Guest,
		&i.RevokedAt, spaced(&i.Grant.Scopes), spaced(&i.Grant.Channels), &i.NeedsApproval, &i.History,
	}
}

func policyRow(p *invite.Policy) []any { return []any{&p.Terms, &p.Privacy, &p.RequireAge} }

func acceptanceRow(a *invite.Acceptance) []any { return []any{&a.Key, &a.Version, &a.AcceptedAt} }

func (s invites) Put(i invite.Invite) error { return s.exec(putInvite, inviteRow(&i)...) }

func (s invites) ByID(id string) (*invite.Invite, error) {
	return first(s.handle, inviteRow, selectInvite+` AND id = ?`, id)
}

func (s invites) ByHash(hash []byte) (*invite.Invite, error) {
	return first(s.handle, inviteRow, selectInvite+` AND hash = ?`, hash)
}

func (s invites) All() ([]invite.Invite, error) {
	return all(s.handle, inviteRow, selectInvite+newestInvites)
}

func (s invites) Page(skip, most int) ([]invite.Invite, error) {
	return all(s.handle, inviteRow, selectInvite+newestInvites+pageOfRows, most, skip)
}

func (s invites) Count() (int, error) {
	return one(s.handle, column[int], `SELECT count(*) FROM invites WHERE community = :community`)
}

func (s invites) OpenUnlimited(now int64) ([]invite.Invite, error) {
	return all(s.handle, inviteRow, selectInvite+stillOpen+` AND max_uses IS NULL`+newestInvites, now)
}

func (s invites) OpenAddresses(now int64) ([]string, error) {
	return all(s.handle, column[string],
		`SELECT DISTINCT address FROM invites WHERE community = :community`+stillOpen, now)
}

func (s invites) AddJoined(id, key string) error {
	return s.exec(`INSERT INTO invite_joins (community, invite, pubkey, position)
		VALUES (:community, ?, ?, (SELECT coalesce(max(position), 0) + 1`+ofJoins+` AND invite = ?))
		ON CONFLICT DO NOTHING`, id, key, id)
}

func (s invites) Joined(id string) ([]string, error) {
	return all(s.handle, column[string], `SELECT pubkey`+ofJoins+` AND invite = ? ORDER BY position`, id)
}

func (s invites) RevokeBy(key string, now int64) error {
	return s.exec(`UPDATE invites SET revoked_at = ? WHERE community = :community AND created_by = ?`+stillOpen,
		now, key, now)
}

func (s invites) Prune(before int64) error {
	const expired = ` FROM invites WHERE community = :community AND expires_at < ?`
	if err := s.exec(`DELETE`+ofJoins+` AND invite IN (SELECT id`+expired+`)`, before); err != nil {
		return err
	}
	return s.exec(`DELETE`+expired, before)
}

func (s invites) Policy() (invite.Policy, error) {
	return one(s.handle, policyRow, `SELECT `+policyColumns+` FROM join_policies WHERE community = :community`)
}

func (s invites) PutPolicy(p invite.Policy) error { return s.exec(putPolicy, policyRow(&p)...) }

func (s invites) Accept(a invite.Acceptance) error {
	return s.exec(`INSERT INTO policy_acceptances (community, pubkey, version, accepted_at) VALUES (:community, ?, ?, ?)
		ON CONFLICT DO NOTHING`, acceptanceRow(&a)...)
}

func (s invites) Acceptances() ([]invite.Acceptance, error) {
	return all(s.handle, acceptanceRow,
		`SELECT pubkey, version, accepted_at FROM policy_acceptances WHERE community = :community
			ORDER BY accepted_at DESC, pubkey`)
}

func (s invites) ForgetAcceptances(key string) error {
	return s.exec(`DELETE FROM policy_acceptances WHERE community = :community AND pubkey = ?`, key)
}
