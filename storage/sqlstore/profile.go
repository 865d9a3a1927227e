package sqlstore

type handles struct{ handle }

func (s handles) Holder(name string) (string, error) {
	return one(s.handle, column[string], `SELECT pubkey FROM handles WHERE community = :community AND handle = ?`, name)
}

func (s handles) Of(key string) (string, error) {
	return one(s.handle, column[string], `SELECT handle FROM handles WHERE community = :community AND pubkey = ?`, key)
}

func (s handles) Put(key, name string) error {
	if err := s.exec(`DELETE FROM handles WHERE community = :community AND pubkey = ?`, key); err != nil {
		return err
	}
	if name == "" {
		return nil
	}
	return s.exec(`INSERT INTO handles (community, handle, pubkey) VALUES (:community, ?, ?)`, name, key)
}
