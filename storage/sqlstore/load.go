package sqlstore

import (
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/skep-relay/skep/relay/base/history"
)

const (
	// inlineBytes is the size up to which a hit brings its JSON along.
	inlineBytes = 4 << 10
	// loadRows is how many events one statement loads.
	loadRows = 128

	recentBytes = 12 << 20
	// recentWeight is about what a kept event costs besides its JSON.
	recentWeight = 256
)

// load gives the small ones among hits their JSON, unless that is damaged.
func (s events) load(hits []history.Hit) error {
	missing := s.recent.fill(hits)
	for seqs := range slices.Chunk(slices.Sorted(maps.Keys(missing)), loadRows) {
		doubtful, err := s.loadSome(seqs, missing)
		if err != nil {
			return err
		}

		for _, seq := range doubtful {
			if missing[seq].Raw, err = s.Raw(missing[seq].ID); err != nil {
				return err
			}
		}
	}

	return nil
}

// loadSome loads with one statement, and returns the seqs that need a closer look.
func (s events) loadSome(seqs []int64, hits map[int64]*history.Hit) (doubtful []int64, _ error) {
	type loaded struct {
		seq int64
		Stored
	}

	w := where{args: []any{inlineBytes}}
	w.in(`seq IN (%s)`, arguments(seqs, func(seq int64) int64 { return seq }))

	var rows []loaded
	malformed, err := s.despiteDamage(func() (err error) {
		// The sum keeps the planner from reading all of a community by its index of ids.
		rows, err = all(s.handle, func(r *loaded) []any { return []any{&r.seq, &r.Raw, &r.Checksum} },
			`SELECT seq, raw, checksum FROM events
				WHERE community + 0 = :community AND NOT deleted AND length(raw) <= ?`+w.text,
			w.args...)
		return err
	})
	if malformed {
		return seqs, nil
	}

	for _, row := range rows {
		if hit := hits[row.seq]; row.seems(hit.ID) && !s.damage.has(hit.ID) {
			hit.Raw = slices.Clip(row.Raw)
			s.recent.add(*hit)
		} else {
			doubtful = append(doubtful, row.seq)
		}
	}

	return doubtful, err
}

// recent keeps the JSON of the events that were read last, since a team's clients all ask
// for the same ones. It cannot go stale: an id names one text for good, and the database
// alone says which events a query finds.
type recent struct {
	mu    sync.Mutex
	hits  *simplelru.LRU[int64, history.Hit]
	bytes int
}

func newRecent() *recent {
	r := &recent{}
	r.hits, _ = simplelru.NewLRU(math.MaxInt, func(_ int64, hit history.Hit) { r.bytes -= len(hit.Raw) + recentWeight })
	return r
}

// fill gives hits the JSON that it has, and returns the others by Seq.
func (r *recent) fill(hits []history.Hit) map[int64]*history.Hit {
	r.mu.Lock()
	defer r.mu.Unlock()

	missing := map[int64]*history.Hit{}
	for i := range hits {
		// A Seq is given again after its event is replaced or rolled back.
		if kept, _ := r.hits.Get(hits[i].Seq); kept.ID == hits[i].ID {
			hits[i].Raw = kept.Raw
		} else {
			missing[hits[i].Seq] = &hits[i]
		}
	}

	return missing
}

func (r *recent) add(hit history.Hit) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hits.Remove(hit.Seq)
	r.hits.Add(hit.Seq, hit)
	for r.bytes += len(hit.Raw) + recentWeight; r.bytes > recentBytes; {
		r.hits.RemoveOldest()
	}
}
