package sqlstore

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/disk"
)

const maxStatements = 256

// session is a connection and its prepared statements, lent to one transaction at a time.
type session struct {
	*shared
	conn       *sql.Conn
	statements *simplelru.LRU[statementKey, *sql.Stmt]

	// ctx is checked between statements, and never given to one: SQLite answers a
	// cancelled statement by rolling back its whole transaction.
	ctx context.Context
	// failure is the transaction's first error. Nothing runs after it, since the engine
	// may have ended the transaction, and would commit each later statement alone.
	failure  error
	results  []sql.Result // of the current write's statements
	lastSeq  int64        // the highest given to an event, or 0 if the transaction has not looked
	absent   absences     // as Expect found
	gathered []gathered
	lastText int64 // the seq of the text that was last set
	// memo holds the answers of recall, until anything but an event is written.
	memo map[memoKey]any
}

type statementKey struct {
	community community.ID
	text      string
}

// unbound marks the few statements that are about no one community.
const unbound community.ID = -1

func newSession(conn *sql.Conn, all *shared) *session {
	statements, _ := simplelru.NewLRU(maxStatements, func(_ statementKey, stmt *sql.Stmt) { _ = stmt.Close() })
	return &session{shared: all, conn: conn, statements: statements, memo: map[memoKey]any{}}
}

// control runs a statement about the transaction itself, and waits for it.
func (s *session) control(text string) error {
	_, err := handle{s, unbound}.change(text)
	return err
}

// handle is a session that is bound to a community. Each statement that it runs must
// say :community, which stands for that community's ID: no query can forget it.
type handle struct {
	*session
	community community.ID
}

func (h handle) everywhere() handle { return handle{h.session, unbound} }

// run prepares a statement if need be, and gives it to f.
func (h handle) run(text string, f func(*sql.Stmt) error) error {
	h.flush()
	if h.failure != nil {
		return h.failure
	}

	if err := h.ctx.Err(); err != nil {
		return err
	}

	stmt, err := h.prepare(text)
	if err != nil {
		return h.fail(text, err)
	}

	if err := f(stmt); err != nil {
		return h.fail(text, err)
	}
	return h.failure
}

// fail makes a statement's error the transaction's failure.
func (s *session) fail(text string, err error) error {
	if s.dialect.IsFull != nil && s.dialect.IsFull(err) {
		err = disk.ErrNoSpace
	}
	if s.isMalformed(err) {
		s.damage.malformed.Store(true)
	}

	s.failure = fmt.Errorf("%.60s: %w", strings.Join(strings.Fields(text), " "), err)
	return s.failure
}

func (h handle) prepare(text string) (*sql.Stmt, error) {
	key := statementKey{h.community, text}
	if stmt, found := h.statements.Get(key); found {
		return stmt, nil
	}
	if h.community != unbound && !strings.Contains(text, ":community") {
		panic("sqlstore: a statement forgets its community: " + text)
	}

	text = strings.ReplaceAll(text, ":community", strconv.FormatInt(int64(h.community), 10))
	stmt, err := h.conn.PrepareContext(context.Background(), text)
	if err == nil {
		h.statements.Add(key, stmt)
	}
	return stmt, err
}

// exec runs a statement that returns no rows. An engine across a network may hold it
// back until an answer is next needed, and only then report its failure.
func (h handle) exec(text string, args ...any) error {
	clear(h.memo)
	return h.post(text, args...)
}

// post is exec for the tables of events, which recall must never be used on.
func (h handle) post(text string, args ...any) error {
	return h.run(text, func(stmt *sql.Stmt) error {
		result, err := stmt.ExecContext(context.Background(), args...)
		if err == nil {
			h.results = append(h.results, result)
		}
		return err
	})
}

// change is exec, and waits to report whether any row was changed.
func (h handle) change(text string, args ...any) (changed bool, err error) {
	clear(h.memo)
	return h.add(text, args...)
}

// add is to post as change is to exec.
func (h handle) add(text string, args ...any) (changed bool, err error) {
	if err := h.post(text, args...); err != nil {
		return false, err
	}
	changed = h.affected(h.results[len(h.results)-1])
	return changed, h.failure
}

// affected waits for a statement and all before it, and reports whether it changed a row.
func (s *session) affected(result sql.Result) bool {
	n, err := result.RowsAffected()
	s.failure = cmp.Or(s.failure, err)
	return n > 0
}

// changed reports whether the current write has changed a row.
func (s *session) changed() bool { return slices.ContainsFunc(s.results, s.affected) }

// wait waits for the current write's statements, and returns the transaction's failure.
func (s *session) wait() error {
	if last := s.flush(); last != nil {
		s.affected(last)
	}
	if last := len(s.results) - 1; last >= 0 {
		s.affected(s.results[last])
	}
	return s.failure
}
