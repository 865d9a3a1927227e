package sqlstore

import "github.com/skep-relay/skep/relay/feature/channel"

type channels struct{ handle }

const (
	channelColumns = `id, type, private, archived, deleted, ttl, deadline, party,
		created_by, created_at, name, about, topic, purpose`
	selectChannel = `SELECT ` + channelColumns + ` FROM channels WHERE community = :community`
	ofMembers     = ` FROM channel_members WHERE community = :community`
)

var putChannel = upsert("channels", channelColumns, 1)

func channelRow(c *channel.Channel) []any {
	return []any{
		&c.ID, &c.Type, &c.Private, &c.Archived, &c.Deleted, &c.TTL, &c.Deadline, &c.Party,
		&c.CreatedBy, &c.CreatedAt, &c.Name, &c.About, &c.Topic, &c.Purpose,
	}
}

func (s channels) list(condition string, args ...any) ([]*channel.Channel, error) {
	rows, err := all(s.handle, channelRow,
		selectChannel+` AND NOT deleted `+condition+` ORDER BY created_at, id`, args...)
	list := make([]*channel.Channel, len(rows))
	for i := range rows {
		list[i] = &rows[i]
	}
	return list, err
}

func (s channels) Get(id string) (*channel.Channel, error) {
	return firstOf(recall(s.handle, channelRow, selectChannel+` AND id = ?`, id))
}

func (s channels) Put(c *channel.Channel) error { return s.exec(putChannel, channelRow(c)...) }

func (s channels) SetDeadline(id string, deadline int64) error {
	return s.exec(`UPDATE channels SET deadline = ? WHERE community = :community AND id = ?`, deadline, id)
}

func (s channels) All() ([]*channel.Channel, error) { return s.list("") }

func (s channels) AllEver() ([]channel.Channel, error) {
	return all(s.handle, channelRow, selectChannel)
}

func (s channels) Joined(key string) ([]*channel.Channel, error) {
	return s.list(`AND id IN (SELECT channel`+ofMembers+` AND pubkey = ?)`, key)
}

func (s channels) ByParty(party string) (*channel.Channel, error) {
	return first(s.handle, channelRow, selectChannel+` AND party <> '' AND party = ?`, party)
}

func (s channels) Overdue(now int64) ([]*channel.Channel, error) {
	return s.list(`AND ttl > 0 AND NOT archived AND deadline <= ?`, now)
}

func (s channels) Role(id, key string) (channel.Role, error) {
	return oneOf(recall(s.handle, column[channel.Role],
		`SELECT role`+ofMembers+` AND channel = ? AND pubkey = ?`, id, key))
}

func (s channels) Members(id string) ([]channel.Member, error) {
	return all(s.handle, func(m *channel.Member) []any { return []any{&m.Key, &m.Role, &m.Hidden} },
		`SELECT pubkey, role, hidden`+ofMembers+` AND channel = ? ORDER BY position`, id)
}

func (s channels) CountMembers(id string, most int) (int, error) {
	return one(s.handle, column[int], `SELECT count(*) FROM (SELECT 1`+ofMembers+` AND channel = ?`+limitRows+`) m`,
		id, most)
}

func (s channels) PutMember(id string, m channel.Member) error {
	return s.exec(`INSERT INTO channel_members (community, channel, pubkey, role, hidden, position)
		VALUES (:community, ?, ?, ?, ?, (SELECT coalesce(max(position), 0) + 1`+ofMembers+` AND channel = ?))
		ON CONFLICT (community, channel, pubkey) DO UPDATE SET role = excluded.role, hidden = excluded.hidden`,
		id, m.Key, m.Role, m.Hidden, id)
}

func (s channels) RemoveMember(id, key string) error {
	return s.exec(`DELETE`+ofMembers+` AND channel = ? AND pubkey = ?`, id, key)
}

func (s channels) Hidden(key string) ([]string, error) {
	return all(s.handle, column[string], `SELECT channel`+ofMembers+` AND pubkey = ? AND hidden ORDER BY channel`, key)
}
