package sqlstore

import (
	"errors"
	"slices"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// candidateRows is how many events findAround lists at a time.
const candidateRows = 500

// Find answers a query as if damaged events had never been stored. It asks for one more
// in the place of each: to a client, a short page is the end of history.
func (s events) Find(q history.Query) ([]history.Hit, error) {
	for wanted := q.Max; ; {
		hits, malformed, err := s.tryFind(q)
		if malformed {
			hits, err = s.findAround(q)
		}
		if err != nil {
			return nil, err
		}

		if err := s.load(hits); err != nil {
			return nil, err
		}
		if q.WithDamaged {
			return hits, nil
		}

		found := len(hits)
		hits = slices.DeleteFunc(hits, func(hit history.Hit) bool { return hit.Raw == nil && s.damage.has(hit.ID) })
		if found < q.Max || len(hits) >= wanted {
			return hits[:min(len(hits), wanted)], nil
		}

		q.Max = wanted + found - len(hits)
	}
}

func (s events) tryFind(q history.Query) (hits []history.Hit, malformed bool, err error) {
	find := s.find
	if q.Text != nil {
		find = s.search
	}

	malformed, err = s.despiteDamage(func() (err error) {
		hits, err = find(q)
		return err
	})

	return hits, malformed, err
}

// findAround is the slow way past malformed rows. It lists events by the index of kinds
// alone, and puts the query to each by itself.
func (s events) findAround(q history.Query) (hits []history.Hit, _ error) {
	listing := q
	listing.Filter = protocol.Filter{Kinds: q.Filter.Kinds, Since: q.Filter.Since, Until: q.Filter.Until}
	listing.Text = nil
	listing.Reader = ""
	listing.Timeline = false
	listing.Root = ""
	listing.Skip, listing.Max = 0, candidateRows

	for {
		candidates, err := s.find(listing)
		if err != nil {
			return nil, err
		}

		for _, candidate := range candidates {
			matches, err := s.matches(q, candidate.ID)
			if err != nil {
				return nil, err
			}
			if matches {
				hits = append(hits, candidate)
			}
			if len(hits) == q.Skip+q.Max {
				return hits[q.Skip:], nil
			}

			listing.After, listing.AfterSeq = &candidate.Position, candidate.Seq
		}

		if len(candidates) < candidateRows {
			return hits[min(q.Skip, len(hits)):], nil
		}
	}
}

// matches reports whether a query finds an event. A malformed one counts as damaged.
func (s events) matches(q history.Query, id string) (bool, error) {
	if q.Filter.IDs != nil && !slices.Contains(q.Filter.IDs, id) {
		return false, nil
	}

	q.Filter.IDs, q.After, q.Skip, q.Max = []string{id}, nil, 0, 1
	hits, malformed, err := s.tryFind(q)
	if !malformed {
		return len(hits) > 0, err
	}

	// The damage may be an index's, and then no answer can be trusted.
	raw, err := s.Raw(id)
	if raw != nil {
		return false, errors.New("an index of the database is damaged")
	}
	return q.WithDamaged, err
}
