package sqlstore

import (
	"fmt"

	"github.com/skep-relay/skep/relay/base/community"
)

type communities struct{ handle }

const selectCommunity = `SELECT id, uuid, given_id, name, icon, preferred FROM communities WHERE NOT deleted`

func communityRow(c *community.Community) []any {
	return []any{&c.ID, &c.UUID, &c.GivenID, &c.Name, &c.Icon, &c.Preferred}
}

func (s communities) All() ([]community.Community, error) {
	list, err := all(s.everywhere(), communityRow, selectCommunity+` ORDER BY id`)
	if err != nil {
		return nil, err
	}

	for i, c := range list {
		list[i].Hosts, err = communities{handle{s.session, c.ID}}.hosts()
		if err != nil {
			return nil, err
		}
	}

	return list, nil
}

func (s communities) hosts() ([]community.Address, error) {
	return all(s.handle, func(a *community.Address) []any { return []any{&a.Host, &a.Secure} },
		`SELECT host, secure FROM hosts WHERE community = :community ORDER BY position`)
}

func (s communities) Create(uuid string) (community.ID, error) {
	id, err := one(s.everywhere(), column[community.ID], `SELECT coalesce(max(id), 0) + 1 FROM communities`)
	if err != nil {
		return 0, err
	}
	return id, s.everywhere().exec(`INSERT INTO communities (id, uuid) VALUES (?, ?)`, id, uuid)
}

func (s communities) Get() (community.Community, error) {
	c, err := one(s.handle, communityRow, selectCommunity+` AND id = :community`)
	if err != nil {
		return c, err
	}
	if c.ID == 0 {
		return c, fmt.Errorf("there is no community %d", s.community)
	}

	c.Hosts, err = s.hosts()
	return c, err
}

func (s communities) Put(c community.Community) error {
	err := s.exec(`UPDATE communities SET given_id = ?, name = ?, icon = ?, preferred = ? WHERE id = :community`,
		c.GivenID, c.Name, c.Icon, c.Preferred)
	if err != nil {
		return err
	}

	if err := s.exec(`DELETE FROM hosts WHERE community = :community`); err != nil {
		return err
	}

	for position, address := range c.Hosts {
		err := s.exec(`INSERT INTO hosts (community, host, secure, position) VALUES (:community, ?, ?, ?)`,
			address.Host, address.Secure, position)
		if err != nil {
			return err
		}
	}

	return nil
}

// Delete asks the schema for its tables, so that none can be forgotten.
func (s communities) Delete(id community.ID) error {
	tables, err := all(s.everywhere(), column[string], s.dialect.CommunityTables)
	if err != nil {
		return err
	}

	statements := []string{
		s.dialect.DropCommunityText,
		`DELETE FROM channel_members WHERE community = :community`, // ahead of the channels that they refer to
		`UPDATE communities SET deleted = TRUE, given_id = '', name = '', icon = '', preferred = ''
			WHERE id = :community`,
	}
	for _, table := range tables {
		statements = append(statements, `DELETE FROM `+table+` WHERE community = :community`)
	}

	for _, statement := range statements {
		if err := (handle{s.session, id}).exec(statement); err != nil {
			return err
		}
	}

	return nil
}
