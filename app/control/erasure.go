package control

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

var erasureRoutes = []Route{
	uses(api.EraseMember, wholeRelay, eraseMember),
	uses(api.DeleteMessage, wholeRelay, deleteMessage),
}

func wholeRelay(_ *call, relay *daemon.Instance) *daemon.Instance { return relay }

func eraseMember(c *call, relay *daemon.Instance, in api.ByKey) (api.Erased, error) {
	keys, err := write(c, func(tx *ingest.Tx) ([]string, error) { return erasePerson(tx, in.Key) })
	if err != nil {
		return api.Erased{}, err
	}

	return finishErasure(c, relay, func(tx store.Tx) (bool, error) {
		held, err := countHeld(tx, keys)
		return held.events+len(held.files) > 0, err
	})
}

// erasePerson returns the person's keys.
func erasePerson(tx *ingest.Tx, key string) ([]string, error) {
	latest, err := member.Latest(tx.Members, key)
	if err != nil {
		return nil, err
	}
	if latest.Role == member.Owner && latest.Key != tx.HostKey {
		return nil, refuse(http.StatusConflict, "the owner cannot be erased: make someone else the owner first")
	}

	known, err := tx.Members.Known(key)
	if err != nil {
		return nil, err
	}
	hasData, err := tx.ErasureRules().HasData(key)
	if err != nil {
		return nil, err
	}
	if !known && !hasData {
		return nil, refuse(http.StatusNotFound, "this community holds nothing of %s", protocol.Npub(key))
	}

	if err := tx.ErasureRules().ErasePerson(key); err != nil {
		return nil, err
	}
	return member.KeysOf(tx.Members, key)
}

func deleteMessage(c *call, relay *daemon.Instance, in api.ByMessage) (api.Erased, error) {
	gone, err := write(c, func(tx *ingest.Tx) (*history.Entry, error) { return eraseEvent(tx, in) })
	if err != nil {
		return api.Erased{}, err
	}

	return finishErasure(c, relay, func(tx store.Tx) (bool, error) {
		entry, err := tx.Events.Get(gone.ID)
		return entry != nil, err
	})
}

func eraseEvent(tx *ingest.Tx, in api.ByMessage) (*history.Entry, error) {
	id, err := protocol.ParseEventID(in.Message)
	if err != nil {
		return nil, invalid(err)
	}
	return tx.ErasureRules().EraseEvent(id)
}

// finishErasure waits for an erasure, and then asks of each snapshot whether it holds what went.
func finishErasure(c *call, relay *daemon.Instance, holds func(store.Tx) (bool, error)) (api.Erased, error) {
	if err := relay.Eraser.Finish(c.ctx, c.community.ID); err != nil {
		return api.Erased{}, refuse(http.StatusServiceUnavailable,
			"the erasure is not finished, and Skep goes on with it whenever it runs: %v", err)
	}

	dir := relay.Folder.Path()
	names, err := backup.Holding(c.ctx, dir, c.community.ID, holds)
	if err != nil {
		return api.Erased{}, err
	}

	erased := api.Erased{Snapshots: names}
	note := func(format string, args ...any) { erased.Notes = append(erased.Notes, fmt.Sprintf(format, args...)) }

	if len(names) > 0 {
		note("These snapshots still hold it, until they are deleted: %s. Restoring one erases it again.",
			strings.Join(names, ", "))
	}
	if auto := backup.ReadAutoStatus(dir); len(auto.Backups) > 0 {
		note("The automatic backups in %s, from %s to %s, may still hold it until they thin out. "+
			"To be rid of them now, delete that folder and choose one again.",
			auto.Folder, minute(auto.Backups[len(auto.Backups)-1].MadeAt), minute(auto.Backups[0].MadeAt))
	}
	if last := backup.Last(dir); last != nil {
		note("The backup of %s (%s) may still hold it, as may earlier ones.",
			minute(last.MadeAt), cmp.Or(last.Path, "downloaded"))
	}
	if relay.DatabaseFile == "" {
		note("PostgreSQL keeps the bytes until it reuses their room or you run VACUUM FULL, " +
			"and in its write-ahead log and backups.")
	}

	note("Exports, and copies in people's apps, are beyond Skep's reach.")
	return erased, nil
}

// held is what a community holds of a person.
type held struct {
	events, messages, reactions int
	files                       map[string]int64 // their sizes, by hash
}

func countHeld(tx store.Tx, keys []string) (held, error) {
	h := held{files: map[string]int64{}}
	for total, kinds := range map[*int][]int{
		&h.events: nil, &h.messages: erasure.MessageKinds, &h.reactions: {protocol.KindReaction},
	} {
		n, err := tx.Events.Count(history.Query{Filter: protocol.Filter{Authors: keys, Kinds: kinds}})
		if err != nil {
			return h, err
		}
		*total = n
	}

	for _, key := range keys {
		uploads, err := tx.Erasures.Uploads(key, math.MaxInt64)
		if err != nil {
			return h, err
		}

		for _, file := range uploads {
			h.files[file.SHA256] = file.Size
		}
	}

	return h, nil
}

func counted(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

func minute(unix int64) string { return time.Unix(unix, 0).Format("2006-01-02 15:04") }
