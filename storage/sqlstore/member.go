package sqlstore

import "github.com/skep-relay/skep/relay/feature/member"

type members struct{ handle }

const (
	standingColumns = `pubkey, role, added_by, invite, joined_at, owner, scopes, allowlisted, paused, retired,
		ban_until, ban_reason, timeout_until, timeout_reason, restricted_by, restricted_at, successor,
		budget, spent, guest`
	selectStanding = `SELECT ` + standingColumns + ` FROM standings WHERE community = :community`
	selectRoster   = selectStanding + ` AND role <> '' ORDER BY joined_at, pubkey`

	pageOfRows = limitRows + ` OFFSET ? + 0`
)

var putStanding = upsert("standings", standingColumns, 1)

func standingRow(s *member.Standing) []any {
	return []any{
		&s.Key, &s.Role, &s.AddedBy, &s.Invite, &s.JoinedAt, &s.Owner, spaced(&s.Scopes), &s.Allowlisted, &s.Paused,
		&s.Retired,
		&s.Ban.Until, &s.Ban.Reason, &s.Timeout.Until, &s.Timeout.Reason, &s.RestrictedBy, &s.RestrictedAt,
		&s.Successor, &s.Budget, &s.Spent, &s.Guest,
	}
}

func (s members) Get(key string) (member.Standing, error) {
	standing, err := oneOf(recall(s.handle, standingRow, selectStanding+` AND pubkey = ?`, key))
	standing.Key = key
	return standing, err
}

func (s members) Known(key string) (bool, error) {
	standing, err := oneOf(recall(s.handle, standingRow, selectStanding+` AND pubkey = ?`, key))
	return standing.Key != "", err
}

func (s members) Put(standing member.Standing) error {
	return s.exec(putStanding, standingRow(&standing)...)
}

func (s members) Roster() ([]member.Standing, error) {
	return all(s.handle, standingRow, selectRoster)
}

func (s members) RosterPage(skip, most int) ([]member.Standing, error) {
	return all(s.handle, standingRow, selectRoster+pageOfRows, most, skip)
}

func (s members) Totals() (member.Totals, error) {
	return one(s.handle, func(c *member.Totals) []any { return []any{&c.Members, &c.Owner} },
		`SELECT count(*), coalesce(max(CASE WHEN role = 'owner' THEN pubkey END), '')
		FROM standings WHERE community = :community AND role <> ''`)
}

// Agents finds the keys first: SQLite would rather read the whole roster than an index that lacks a column.
func (s members) Agents(owner string) ([]member.Standing, error) {
	return all(s.handle, standingRow, selectStanding+`
		AND pubkey IN (SELECT pubkey FROM standings WHERE community = :community AND owner = ?) ORDER BY pubkey`, owner)
}

func (s members) All() ([]member.Standing, error) {
	return all(s.handle, standingRow, selectStanding+` ORDER BY role = '', joined_at, pubkey`)
}

func (s members) Unusual() ([]member.Standing, error) {
	return all(s.handle, standingRow, selectStanding+`
		AND (owner <> '' OR paused OR allowlisted OR ban_until <> 0 OR timeout_until <> 0)
		ORDER BY role = '', joined_at, pubkey`)
}

func (s members) RecordCommand(command string, now, until int64) (bool, error) {
	if err := s.exec(`DELETE FROM obeyed_commands WHERE community = :community AND until < ?`, now); err != nil {
		return false, err
	}

	fresh, err := s.change(`INSERT INTO obeyed_commands (community, id, until) VALUES (:community, ?, ?)
		ON CONFLICT DO NOTHING`, command, until)
	if err != nil {
		return false, err
	}
	return !fresh, nil
}
