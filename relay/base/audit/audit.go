// Package audit is a community's record of who changed what. Each entry's hash
// covers the one before it, so an edit or a gap shows.
package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/skep-relay/skep/relay/protocol"
)

// Entry is one action.
type Entry struct {
	Seq      int64  `json:"seq"` // from 1, with no gaps
	Time     int64  `json:"time"`
	Action   string `json:"action"`
	Actor    string `json:"actor"`
	Operator bool   `json:"operator"` // done from the console or the command line
	Object   string `json:"object"`
	Detail   string `json:"detail"` // its Fields
	Hash     string `json:"hash"`
}

// Store keeps a community's entries.
type Store interface {
	Append(entry Entry) error
	// Last returns the newest entry, or the zero Entry.
	Last() (Entry, error)
	// After returns up to most entries that follow seq, oldest first.
	After(seq int64, most int) ([]Entry, error)
}

func (e Entry) hash(community, previous string) string {
	fields := []any{community, previous, e.Seq, e.Time, e.Action, e.Actor, e.Operator, e.Object, e.Detail}
	sum := sha256.Sum256([]byte(protocol.JSON(fields)))
	return hex.EncodeToString(sum[:])
}

// Record numbers an entry and chains it to the log of the community with that UUID.
func Record(store Store, community string, entry Entry) error {
	last, err := store.Last()
	if err != nil {
		return err
	}
	entry.Seq = last.Seq + 1
	entry.Hash = entry.hash(community, last.Hash)
	return store.Append(entry)
}

// BrokenError says where a log stops being trustworthy.
type BrokenError struct{ Seq int64 }

func (e *BrokenError) Error() string {
	return fmt.Sprintf("the audit log was altered: entry %d is missing or does not match its hash", e.Seq)
}

// Verify walks the whole log and returns the last entry that holds. Entries cut
// off the end show only against a hash noted earlier.
func Verify(store Store, community string) (last Entry, err error) {
	for {
		page, err := store.After(last.Seq, 1000)
		if err != nil {
			return last, err
		}
		if len(page) == 0 {
			return last, nil
		}
		for _, entry := range page {
			if entry.Seq != last.Seq+1 || entry.Hash != entry.hash(community, last.Hash) {
				return last, &BrokenError{Seq: last.Seq + 1}
			}
			last = entry
		}
	}
}
