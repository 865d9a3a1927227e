package message

import (
	"cmp"
	"slices"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// This file keeps a thread's summary from telling of replies that its reader may not see.

// Reply is what a summary says of one reply.
type Reply struct {
	Author string
	Depth  int
	Time   int64
	Seq    int64
}

// SummaryFor returns the summary of the replies that a reader of the root may see.
func SummaryFor(store Store, root, reader string, now int64) (Summary, error) {
	whole, err := store.Get(root)
	if err != nil {
		return Summary{}, err
	}
	if whole.Descendants == 0 {
		return whole, nil
	}

	guarded, err := store.Guarded(root)
	if err != nil {
		return Summary{}, err
	}
	if len(guarded) == 0 {
		return whole, nil
	}

	replies, err := store.Replies(root, reader, now)
	if err != nil {
		return Summary{}, err
	}
	slices.SortFunc(replies, func(a, b Reply) int { return cmp.Compare(a.Seq, b.Seq) })

	var seen Summary
	for _, reply := range replies {
		seen.count(reply.Depth, +1)
		seen.noteLatest(reply)
	}
	return seen, nil
}

func (s *Summary) count(depth, step int) {
	s.Descendants += step
	if depth == 1 {
		s.Replies += step
	}
}

func (s *Summary) noteLatest(reply Reply) {
	if reply.Depth == 1 && (s.LastReplyAt == nil || *s.LastReplyAt < reply.Time) {
		s.LastReplyAt = &reply.Time
	}

	others := slices.DeleteFunc(s.Participants, func(key string) bool { return key == reply.Author })
	s.Participants = append([]string{reply.Author}, others[:min(len(others), maxParticipants-1)]...)
}

// announceSummary sends the summary that a reply has changed to those who may see all that it counts.
func (r Rules) announceSummary(summary Summary, reply *history.Entry) error {
	guarded, err := r.Threads.Guarded(reply.Thread.Root)
	if err != nil {
		return err
	}

	readers := protocol.Record{Channel: reply.Channel}
	for _, g := range append(guarded, history.Target{Cited: reply.Cited, Audience: reply.Audience}) {
		if g.Audience != protocol.Everyone {
			return nil
		}
		readers.Cite(g.Cited...)
	}

	draft := summary.Draft(reply.Thread.Root, reply.Channel)
	r.Emit(act.Draft{Draft: draft, Channel: readers.Channel, Cited: readers.Cited, Transient: true})
	return nil
}
