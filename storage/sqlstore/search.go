package sqlstore

import (
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/base/search"
)

// One call of Index stops at whichever of these it reaches first. Other writes wait for
// it, and a smaller step would leave the index in more pieces to merge.
const (
	indexRows  = 1000
	indexBytes = 1 << 20
)

const ofQueue = ` FROM search_queue WHERE community = :community`

func (s events) SetText(e *history.Entry, text string) error {
	if e.Seq <= s.lastText { // it may be among the gathered, and no statement may set a row twice
		s.flush()
	}
	s.lastText = e.Seq

	return s.gather(`INSERT INTO search_queue (community, seq, text) VALUES (:community, ?, ?)
		ON CONFLICT (seq) DO UPDATE SET text = excluded.text`, e.Seq, []byte(" "+text)) // never empty, as for slotKey
}

func (s events) dropText(seq int64) error {
	if err := s.exec(`DELETE`+ofQueue+` AND seq = ?`, seq); err != nil {
		return err
	}
	return s.everywhere().exec(s.dialect.DropText, seq)
}

func (s events) Unindexed() (int64, error) {
	return one(s.handle, column[int64], `SELECT seq`+ofQueue+` ORDER BY seq DESC LIMIT 1`)
}

func (s events) Index(upTo int64) (bool, error) {
	type waiting struct {
		seq  int64
		size int
		text []byte
	}

	sizes, err := all(s.handle, func(w *waiting) []any { return []any{&w.seq, &w.size} },
		`SELECT seq, length(text)`+ofQueue+` AND seq <= ? ORDER BY seq`+limitRows, upTo, indexRows)
	if len(sizes) == 0 {
		return true, err
	}

	var last int64
	for total := 0; len(sizes) > 0 && total < indexBytes; sizes = sizes[1:] {
		last, total = sizes[0].seq, total+sizes[0].size
	}

	texts, err := all(s.handle, func(w *waiting) []any { return []any{&w.seq, &w.text} },
		`SELECT seq, text`+ofQueue+` AND seq <= ? ORDER BY seq`, last)
	if err != nil {
		return false, err
	}

	for _, w := range texts {
		document := s.dialect.Document(search.Words(string(w.text)))
		if err := s.everywhere().exec(s.dialect.PutText, w.seq, document); err != nil {
			return false, err
		}
	}

	return last == upTo, s.exec(`DELETE`+ofQueue+` AND seq <= ?`, last)
}

// matching returns the tables and conditions of a query with Text.
func (s events) matching(q history.Query) (where, error) {
	r, err := s.reader(q.Reader)
	if err != nil {
		return where{}, err
	}

	since, until := span(q)
	w := conditions(q, r, false)
	w.and(`e.community = :community AND e.created_at BETWEEN ? AND ?`, since, until)
	from, args := s.dialect.Matching(*q.Text)
	return where{from + w.text, append(args, w.args...)}, nil
}

func (s events) search(q history.Query) ([]history.Hit, error) {
	if len(*q.Text) == 0 {
		return nil, nil
	}
	w, err := s.matching(q)
	if err != nil {
		return nil, err
	}
	return all(s.handle, hitRow,
		`SELECT e.seq, e.id, e.created_at FROM `+w.text+s.dialect.MatchOrder+limitRows+` OFFSET ?`,
		append(w.args, q.Max, q.Skip)...)
}
