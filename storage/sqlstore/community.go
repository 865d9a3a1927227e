package sqlstore

import (
	"cmp"
	"fmt"

	"github.com/skep-relay/skep/relay/base/community"
)

type communities struct{ handle }

const selectCommunity = `SELECT id, uuid, given_id, name, icon, preferred FROM communities`

func communityRow(c *community.Community) []any {
	return []any{&c.ID, &c.UUID, &c.GivenID, &c.Name, &c.Icon, &c.Preferred}
}

func (s communities) All() ([]community.Community, error) {
	list, err := all(s.everywhere(), communityRow, selectCommunity+` ORDER BY id`)
	for i := 0; i < len(list) && err == nil; i++ {
		list[i].Hosts, err = communities{handle{s.session, list[i].ID}}.hosts()
	}
	return list, err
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
	c, err := one(s.handle, communityRow, selectCommunity+` WHERE id = :community`)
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
	err := cmp.Or(
		s.exec(`UPDATE communities SET given_id = ?, name = ?, icon = ?, preferred = ? WHERE id = :community`,
			c.GivenID, c.Name, c.Icon, c.Preferred),
		s.exec(`DELETE FROM hosts WHERE community = :community`),
	)
	for i := 0; i < len(c.Hosts) && err == nil; i++ {
		err = s.exec(`INSERT INTO hosts (community, host, secure, position) VALUES (:community, ?, ?, ?)`, c.Hosts[i].Host, c.Hosts[i].Secure, i)
	}
	return err
}
