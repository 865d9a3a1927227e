package transfer

import (
	"cmp"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
)

// stage orders events ahead of their time.
type stage uint8

const (
	rosters     stage = iota
	channels          // ordered by channel, not by time
	hiddenDMs         // they name channels
	foundations       // profiles name agents' owners, and a repository places its issues
	messages
	deletions // last, so that a reply to what they delete finds its thread
)

func stageOf(e *protocol.Event) stage {
	switch e.Kind {
	case protocol.KindProfile, protocol.KindRepository:
		return foundations
	case protocol.KindDeletion, protocol.KindDeleteEvent:
		return deletions
	}
	return messages
}

func stageOfList(e *protocol.Event) stage {
	switch {
	case e.Kind == protocol.KindHiddenDMs:
		return hiddenDMs
	case ingest.ListedChannel(e) != "":
		return channels
	}
	return rosters
}

// item is what stays in memory of one line.
type item struct {
	span
	line  int
	time  int64
	id    shortID
	stage stage
}

// shortID only orders events, so a collision costs a skipped line at worst.
type shortID [16]byte

func shorten(id string) (short shortID) {
	if protocol.IsID(id) {
		_, _ = hex.Decode(short[:], []byte(id[:2*len(short)]))
	}
	return short
}

type slot struct {
	d    string
	kind int
}

type list struct {
	item
	position history.Position
}

// plan puts a file's events in the order in which a relay can take them.
type plan struct {
	spool    *spool
	source   string
	items    []item
	lists    map[slot]list   // the latest that the source really signed
	outdated int             // the other versions of those
	erasures map[int]shortID // by line: what a system message says was deleted
}

func newPlan(spool *spool, source string) *plan {
	return &plan{spool: spool, source: source, lists: map[slot]list{}, erasures: map[int]shortID{}}
}

func (p *plan) add(line int, e *protocol.Event) error {
	at, err := p.spool.put(e)
	it := item{span: at, line: line, time: e.Time(), id: shorten(e.ID), stage: stageOf(e)}
	if e.Kind == protocol.KindSystemMessage {
		p.erasures[line] = shorten(gjson.Get(e.Content, "target_event_id").Str)
	}

	if !ingest.IsList(e) || e.PubKey != p.source || e.Verify() != nil {
		p.items = append(p.items, it)
		return err
	}
	it.stage = stageOfList(e)
	key, next := slot{e.Tag("d"), e.Kind}, list{it, history.Position{Time: e.Time(), ID: e.ID}}
	other, found := p.lists[key]
	if found {
		p.outdated++
	}
	if !found || history.Newest(next.position, other.position) < 0 {
		p.lists[key] = next
	}
	return err
}

// walk visits the lists, and then the rest by stage and time. Within a second the file's
// order holds, which in an export is the order of acceptance.
func (p *plan) walk(visit func(line int, e *protocol.Event) error) error {
	for _, key := range slices.SortedFunc(maps.Keys(p.lists), func(a, b slot) int {
		return cmp.Or(cmp.Compare(p.lists[a].stage, p.lists[b].stage), strings.Compare(a.d, b.d), a.kind-b.kind)
	}) {
		e, err := p.spool.get(p.lists[key].span)
		if err == nil {
			err = visit(p.lists[key].line, e)
		}
		if err != nil {
			return err
		}
	}

	p.postponeErasures()
	slices.SortFunc(p.items, func(a, b item) int {
		return cmp.Or(cmp.Compare(a.stage, b.stage), cmp.Compare(a.time, b.time), a.line-b.line)
	})
	return p.walkItems(visit)
}

// postponeErasures counts a system message among the deletions if it deletes something in
// the file. Any other keeps its place among the messages.
func (p *plan) postponeErasures() {
	inFile := make(map[shortID]bool, len(p.items))
	for _, it := range p.items {
		inFile[it.id] = true
	}

	for i, it := range p.items {
		if target, found := p.erasures[it.line]; found && inFile[target] {
			p.items[i].stage = deletions
		}
	}
}
