package sqlstore

const ofImportedList = ` FROM imported_members WHERE community = :community AND list = ?`

func (s members) SwapImported(list string, roles map[string]string) (map[string]string, error) {
	earlier, err := pairs[string](s.handle, `SELECT pubkey, role`+ofImportedList, list)
	if err != nil {
		return nil, err
	}

	if err := s.exec(`DELETE`+ofImportedList, list); err != nil {
		return nil, err
	}
	for key, role := range roles {
		const insert = `INSERT INTO imported_members (community, list, pubkey, role) VALUES (:community, ?, ?, ?)`
		if err := s.exec(insert, list, key, role); err != nil {
			return nil, err
		}
	}
	return earlier, nil
}
