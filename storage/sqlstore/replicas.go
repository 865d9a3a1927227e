package sqlstore

// replicas is the one row that replicas share. Only PostgreSQL has its table.
type replicas struct{ handle }

func (s replicas) Latest() (int64, error) {
	return one(s.handle, column[int64], `SELECT commits FROM skep_relay`)
}

func (s replicas) SetLatest(number int64) error {
	return s.exec(`UPDATE skep_relay SET commits = ?`, number)
}

func (s replicas) Settings() (map[string]string, error) {
	return one(s.handle, func(m *map[string]string) []any { return []any{inJSON{m}} },
		`SELECT coalesce(settings, '{}') FROM skep_relay`)
}

func (s replicas) SetSettings(settings map[string]string) error {
	return s.exec(`UPDATE skep_relay SET settings = ?`, inJSON{settings})
}
