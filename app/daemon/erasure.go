package daemon

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
)

// Erased says where copies of what was erased are left.
type Erased struct {
	// Snapshots has the names of the snapshots and set-aside databases that hold it.
	Snapshots []string `json:"snapshots"`
	// Notes says that in sentences, and what else may hold it.
	Notes []string `json:"notes"`
}

// FinishErasure waits for an erasure, and then asks of each snapshot whether it holds what went.
func (in *Instance) FinishErasure(
	ctx context.Context, id community.ID, holds func(store.Tx) (bool, error),
) (Erased, error) {
	if err := in.Eraser.Finish(ctx, id); err != nil {
		return Erased{}, protocol.Refuse(http.StatusServiceUnavailable,
			"the erasure is not finished, and Skep goes on with it whenever it runs: %v", err)
	}

	dir := in.Folder.Path()
	names, err := backup.Holding(ctx, dir, id, holds)
	if err != nil {
		return Erased{}, err
	}

	erased := Erased{Snapshots: names}
	note := func(format string, args ...any) { erased.Notes = append(erased.Notes, fmt.Sprintf(format, args...)) }

	if len(names) > 0 {
		note("These snapshots still hold it, until they are deleted: %s. Restoring one erases it again.",
			strings.Join(names, ", "))
	}
	if auto := backup.ReadAutoStatus(dir); len(auto.Backups) > 0 {
		note("The automatic backups in %s, from %s to %s, may still hold it until they thin out. "+
			"To be rid of them now, delete that folder and choose one again.",
			auto.Folder, Minute(auto.Backups[len(auto.Backups)-1].MadeAt), Minute(auto.Backups[0].MadeAt))
	}
	if last := backup.Last(dir); last != nil {
		note("The backup of %s (%s) may still hold it, as may earlier ones.",
			Minute(last.MadeAt), cmp.Or(last.Path, "downloaded"))
	}
	if in.DatabaseFile == "" {
		note("PostgreSQL keeps the bytes until it reuses their room or you run VACUUM FULL, " +
			"and in its write-ahead log and backups.")
	}

	note("Exports, and copies in people's apps, are beyond Skep's reach.")
	return erased, nil
}

// Minute shows a Unix time on the local clock.
func Minute(unix int64) string { return time.Unix(unix, 0).Format("2006-01-02 15:04") }
