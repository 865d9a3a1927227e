package audit

import "slices"

// Before returns up to most entries, newest first: those that precede seq, or with 0
// the latest.
func Before(store Store, seq int64, most int) ([]Entry, error) {
	last, err := store.Last()
	if err != nil {
		return nil, err
	}
	if seq == 0 || seq > last.Seq {
		seq = last.Seq + 1
	}
	entries, err := store.After(seq-1-int64(most), most)
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.Seq >= seq })
	slices.Reverse(entries)
	return entries, err
}
