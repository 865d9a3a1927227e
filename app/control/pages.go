package control

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

const (
	usualPage   = 25
	largestPage = 1000
	// leastOfKey is how much of a key a search must hold. Less is found in many keys by chance.
	leastOfKey = 4
)

// pageQuery is an api.PageQuery that has been checked.
type pageQuery struct {
	skip, limit int
	search      string            // in lower case
	names       map[string]string // by key, if there is a search
}

func readPageQuery(tx store.Tx, in api.PageQuery) (q pageQuery, err error) {
	if in.Skip < 0 || in.Limit < 0 || in.Limit > largestPage {
		return q, refuse(http.StatusBadRequest, "skip must be 0 or more, and limit from 1 to %d", largestPage)
	}

	q = pageQuery{
		skip: in.Skip, limit: cmp.Or(in.Limit, usualPage), search: strings.ToLower(strings.TrimSpace(in.Search)),
	}
	if q.search != "" {
		q.names, err = profile.Names(tx.Events)
	}
	return q, err
}

func (q pageQuery) findsText(text string) bool {
	return strings.Contains(strings.ToLower(text), q.search)
}

func (q pageQuery) findsPerson(key string) bool {
	if q.findsText(q.names[key]) {
		return true
	}
	return len(q.search) >= leastOfKey && (strings.HasPrefix(key, q.search) || q.findsText(protocol.Npub(key)))
}

// searchPage returns the page that a query asks for, of the rows that match.
func searchPage[Row any](q pageQuery, rows []Row, matches func(Row) (bool, error)) ([]Row, api.PageCounts, error) {
	var page []Row
	counts := api.PageCounts{Total: len(rows)}

	for _, row := range rows {
		match, err := matches(row)
		if err != nil {
			return nil, counts, err
		}
		if !match {
			continue
		}

		if counts.Found >= q.skip && len(page) < q.limit {
			page = append(page, row)
		}
		counts.Found++
	}

	return page, counts, nil
}
