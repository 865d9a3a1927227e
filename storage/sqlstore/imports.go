package sqlstore

import "github.com/skep-relay/skep/relay/feature/imported"

type imports struct{ handle }

const (
	accountColumns         = `pubkey, origin, role`
	selectAccount          = `SELECT ` + accountColumns + ` FROM imported_accounts WHERE community = :community`
	importedChannelColumns = `origin, channel, private, as_of`
)

var (
	putSeed            = upsert("import_seeds", `seed`, 0)
	putAccount         = upsert("imported_accounts", accountColumns, 1)
	putImportedChannel = upsert("imported_channels", importedChannelColumns, 1)
	putImportedMessage = upsert("imported_messages", `channel, sent_at, edited_at, event`, 2)
)

func accountRow(a *imported.Account) []any { return []any{&a.Key, &a.Origin, &a.Role} }

func importedChannelRow(c *imported.Channel) []any {
	return []any{&c.Origin, &c.ID, &c.Private, &c.AsOf}
}

func (s imports) Seed() (imported.Seed, error) {
	return one(s.handle, column[[]byte], `SELECT seed FROM import_seeds WHERE community = :community`)
}

func (s imports) PutSeed(seed imported.Seed) error { return s.exec(putSeed, []byte(seed)) }

func (s imports) Account(key string) (*imported.Account, error) {
	return first(s.handle, accountRow, selectAccount+` AND pubkey = ?`, key)
}

func (s imports) Accounts() ([]imported.Account, error) {
	return all(s.handle, accountRow, selectAccount+` ORDER BY pubkey`)
}

func (s imports) PutAccount(a imported.Account) error { return s.exec(putAccount, accountRow(&a)...) }

func (s imports) Channels() ([]imported.Channel, error) {
	return all(s.handle, importedChannelRow,
		`SELECT `+importedChannelColumns+` FROM imported_channels WHERE community = :community`)
}

func (s imports) PutChannel(c imported.Channel) error {
	return s.exec(putImportedChannel, importedChannelRow(&c)...)
}

func (s imports) Message(channel string, sentAt int64) (imported.Message, error) {
	row := func(m *imported.Message) []any { return []any{&m.Channel, &m.SentAt, &m.EditedAt, hexed{&m.Event}} }
	return one(s.handle, row, `SELECT channel, sent_at, edited_at, event FROM imported_messages
		WHERE community = :community AND channel = ? AND sent_at = ?`, channel, sentAt)
}

func (s imports) PutMessage(m imported.Message) error {
	return s.post(putImportedMessage, m.Channel, m.SentAt, m.EditedAt, unhex(m.Event))
}

// authorsList ends the name of the imported list that holds a channel's authors.
const authorsList = "/authors"

func (s imports) PutAuthor(channel, key string) error {
	return s.post(`INSERT INTO imported_members (community, list, pubkey, role) VALUES (:community, ?, ?, '')
		ON CONFLICT DO NOTHING`, channel+authorsList, key)
}
