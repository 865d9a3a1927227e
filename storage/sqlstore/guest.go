package sqlstore

import "github.com/skep-relay/skep/relay/feature/member"

func (s channels) GuestsOver(key string) ([]string, error) {
	return member.GuestsOver(members(s), key)
}

func (s channels) GuestsIn(id string) ([]string, error) {
	return all(s.handle, column[string], `SELECT m.pubkey FROM standings s CROSS JOIN channel_members m
		WHERE s.community = :community AND s.guest
		AND m.community = :community AND m.channel = ? AND m.pubkey = s.pubkey`, id)
}

func (s channels) Peers(guest string, inDMs bool) ([]string, error) {
	peers := peersOf(guest, inDMs)
	return all(s.handle, column[string], peers.text, peers.args...)
}

// peersOf returns the statement that selects a guest's peers.
func peersOf(guest string, inDMs bool) where {
	shared := `NOT c.deleted AND NOT (c.ttl > 0 AND (c.archived OR c.created_by = own.pubkey))`
	if !inDMs {
		shared += ` AND c.type <> 'dm'`
	}

	peers := where{
		text: `SELECT peer.pubkey FROM channel_members own CROSS JOIN channels c CROSS JOIN channel_members peer
			WHERE own.community = :community AND own.pubkey = ?
			AND c.community = :community AND c.id = own.channel AND ` + shared + `
			AND peer.community = :community AND peer.channel = c.id
			UNION SELECT s.pubkey FROM standings s WHERE s.community = :community AND s.pubkey = ?
			UNION SELECT s.pubkey FROM standings s WHERE s.community = :community AND s.owner = ?`,
		args: []any{guest, guest, guest},
	}

	if inDMs { // The keys that signed imported history are in no channel, but have its names.
		peers.text += ` UNION SELECT author.pubkey FROM channel_members own CROSS JOIN imported_members author
			WHERE own.community = :community AND own.pubkey = ?
			AND author.community = :community AND author.list = own.channel || '` + authorsList + `'`
		peers.args = append(peers.args, guest)
	}
	return peers
}

func (s channels) WroteNear(author, guest string, now int64) (bool, error) {
	found, err := all(s.handle, column[int64], wroteNear+`? LIMIT 1`, guest, now, unhex(author))
	return len(found) > 0, err
}

// wroteNear selects what an author has written for all in a guest's channels to read. Its arguments
// are the guest and the time, and the author follows.
const wroteNear = `SELECT 1 FROM channel_members own CROSS JOIN channels c CROSS JOIN events written
	WHERE own.community = :community AND own.pubkey = ?
	AND c.community = :community AND c.id = own.channel AND NOT c.deleted
	AND written.community = :community AND written.channel = own.channel AND written.channel <> ''
	AND NOT written.deleted AND written.audience = 0 AND written.cited IS NULL
	AND (written.expires_at = 0 OR written.expires_at > ?) AND written.pubkey = `

func (s files) ShownBy(sha256, key string) ([]string, error) {
	r, err := s.reader(key)
	if err != nil {
		return nil, err
	}

	w := where{text: ` AND l.sha256 = ?` + notDeleted, args: []any{sha256}}
	w.visibleTo(r, 0, false) // a file outlasts its event's expiry, for members too
	return all(s.handle, hexColumn,
		`SELECT DISTINCT e.pubkey`+linksWithEvents+w.text, w.args...)
}
