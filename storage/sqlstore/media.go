package sqlstore

import "github.com/skep-relay/skep/relay/feature/media"

type files struct{ handle }

const (
	fileColumns = `sha256, mime, ext, size, width, height, duration, blurhash, uploader, uploaded_at, filename, member`
	selectFile  = `SELECT ` + fileColumns + ` FROM files WHERE community = :community`
	ofHolders   = ` FROM file_holders WHERE community = :community`
	ofShares    = ` FROM file_shares WHERE community = :community`
)

func fileRow(f *media.File) []any {
	return []any{
		&f.SHA256, &f.MIME, &f.Ext, &f.Size, &f.Width, &f.Height, &f.Duration, &f.Blurhash, &f.Uploader, &f.UploadedAt,
		&f.Filename, &f.Member,
	}
}

func (s files) Get(sha256 string) (media.File, error) {
	file, err := one(s.handle, fileRow, selectFile+` AND sha256 = ?`, sha256)
	if err != nil {
		return file, err
	}
	if file.SHA256 == "" {
		return file, media.ErrNotFound
	}
	return file, nil
}

func (s files) Add(f media.File) error {
	// As arguments, the row's pointers stand for their values.
	return s.exec(`INSERT INTO files (community, `+fileColumns+`)
		VALUES (:community, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, fileRow(&f)...)
}

func (s files) SetFilename(sha256, filename string) error {
	return s.exec(`UPDATE files SET filename = ? WHERE community = :community AND sha256 = ? AND filename = ''`,
		filename, sha256)
}

func (s files) Delete(sha256 string) error {
	return s.exec(`DELETE FROM files WHERE community = :community AND sha256 = ?`, sha256)
}

func (s files) List(order media.Order, limit int) ([]media.File, error) {
	by := "uploaded_at"
	if order == media.Largest {
		by = "size"
	}
	return all(s.handle, fileRow, selectFile+` ORDER BY `+by+` DESC, sha256 LIMIT ?`, limit)
}

func (s files) Usage() (media.Usage, error) {
	return one(s.handle, func(u *media.Usage) []any { return []any{&u.Files, &u.Bytes} },
		`SELECT count(*), coalesce(sum(size), 0) FROM files WHERE community = :community`)
}

func (s files) BytesOf(member string) (int64, error) {
	return one(s.handle, column[int64],
		`SELECT coalesce(sum(size), 0) FROM files WHERE community = :community AND member = ?`, member)
}

func (s files) AddHolder(sha256, key string) error {
	return s.exec(`INSERT INTO file_holders (community, sha256, pubkey) VALUES (:community, ?, ?)
		ON CONFLICT DO NOTHING`, sha256, key)
}

func (s files) IsHolder(sha256, key string) (bool, error) {
	return one(s.handle, column[bool], `SELECT TRUE`+ofHolders+` AND sha256 = ? AND pubkey = ?`, sha256, key)
}

func (s files) Holders(sha256 string) ([]string, error) {
	return all(s.handle, column[string], `SELECT pubkey`+ofHolders+` AND sha256 = ?`, sha256)
}

func (s files) DropHolder(sha256, key string) error {
	return s.exec(`DELETE`+ofHolders+` AND sha256 = ? AND pubkey = ?`, sha256, key)
}

func (s files) HeldBy(key string, page media.Page) ([]media.File, error) {
	var w where
	w.and(`sha256 IN (SELECT h.sha256 FROM file_holders h WHERE h.community = :community AND h.pubkey = ?)`, key)
	w.and(`uploaded_at BETWEEN ? AND ?`, page.Since, page.Until)
	if page.After != "" {
		w.and(`(uploaded_at, sha256) < (SELECT f.uploaded_at, f.sha256 FROM files f
			WHERE f.community = :community AND f.sha256 = ?)`, page.After)
	}

	return all(s.handle, fileRow, selectFile+w.text+` ORDER BY uploaded_at DESC, sha256 DESC LIMIT ?`,
		append(w.args, page.Limit)...)
}

func (s files) AddShare(sha256, channel string) error {
	return s.exec(`INSERT INTO file_shares (community, sha256, channel)
		SELECT community, sha256, ? FROM files WHERE community = :community AND sha256 = ? ON CONFLICT DO NOTHING`,
		channel, sha256)
}

func (s files) Shares(sha256 string) ([]string, error) {
	return all(s.handle, column[string], `SELECT channel`+ofShares+` AND sha256 = ? ORDER BY channel`, sha256)
}

func (s files) DropShare(sha256, channel string) error {
	return s.exec(`DELETE`+ofShares+` AND sha256 = ? AND channel = ?`, sha256, channel)
}

func (s files) AddLink(sha256, event string) error {
	return s.exec(`INSERT INTO file_links (community, sha256, event)
		SELECT community, sha256, ? FROM files WHERE community = :community AND sha256 = ? ON CONFLICT DO NOTHING`,
		unhex(event), sha256)
}

const linksOfEvent = ` FROM file_links WHERE community = :community AND event = ?`

func (s files) DropLinks(event string) error { return s.exec(`DELETE`+linksOfEvent, unhex(event)) }

func (s files) LinkedBy(event string) ([]string, error) {
	return all(s.handle, column[string], `SELECT sha256`+linksOfEvent, unhex(event))
}

func (s files) Linking() ([]string, error) {
	return all(s.handle, hexColumn,
		`SELECT DISTINCT event FROM file_links WHERE community = :community`)
}

// CROSS JOIN has SQLite start from the links, which are far fewer than the events.
const linksWithEvents = ` FROM file_links l CROSS JOIN events e
	WHERE l.community = :community AND e.community = :community AND e.id = l.event`

func (s files) LinkedIn(channel string) ([]string, error) {
	return all(s.handle, column[string], `SELECT DISTINCT l.sha256`+linksWithEvents+` AND e.channel = ?`, channel)
}

func (s files) ShownIn(sha256 string) ([]string, error) {
	return all(s.handle, column[string],
		`SELECT DISTINCT e.channel || coalesce(' ' || e.cited, '')`+linksWithEvents+`
		AND l.sha256 = ? AND NOT e.deleted
		AND NOT EXISTS (SELECT 1 FROM channels c
		WHERE c.community = :community AND c.id = e.channel AND c.deleted)`, sha256)
}

var putLoose = upsert("loose_files", "sha256, since", 1)

func (s files) SetLoose(sha256 string, since int64) error { return s.exec(putLoose, sha256, since) }

func (s files) ClearLoose(sha256 string) error {
	return s.exec(`DELETE FROM loose_files WHERE community = :community AND sha256 = ?`, sha256)
}

func (s files) Loose(before int64) ([]string, error) {
	return all(s.handle, column[string],
		`SELECT sha256 FROM loose_files WHERE community = :community AND since < ?`, before)
}
