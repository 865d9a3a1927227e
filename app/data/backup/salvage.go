package backup

import (
	"context"
	"fmt"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/storage/sqlite"
)

// Salvage writes what is sound of a folder's database to a new file, with the help of its snapshots.
func Salvage(ctx context.Context, folder *datadir.Dir, to string) (sqlite.Salvaged, error) {
	snapshots, err := Snapshots(folder.Path())
	if err != nil {
		return sqlite.Salvaged{}, err
	}

	spares := make([]string, len(snapshots))
	for i, s := range snapshots {
		spares[i] = s.Path
	}
	return sqlite.Salvage(ctx, folder.Path(datadir.DatabaseFile), to, spares)
}

// DescribeSalvaged says what a copy that Salvage has made lacks.
func DescribeSalvaged(damage *sqlite.DamagedError, s sqlite.Salvaged) string {
	text := fmt.Sprintf("The database is damaged: %s.", damage.Detail)
	if len(s.Lost) == 0 {
		return text + " The copy is mended, and lacks no event."
	}
	return text + " The copy leaves out the events " + sqlite.NameEvents(s.Lost) + "."
}
