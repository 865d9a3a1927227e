package sqlstore

const ofImportedList = ` FROM imported_members WHERE community = :community AND list = ?`

func (s members) SwapImported(list string, roles map[string]string) (map[string]string, error) {
	row := func(r *[2]string) []any { return []any{&r[0], &r[1]} }
	rows, err := all(s.handle, row, `SELECT pubkey, role`+ofImportedList, list)
	if err != nil {
		return nil, err
	}

	earlier := map[string]string{}
	for _, r := range rows {
		earlier[r[0]] = r[1]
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
