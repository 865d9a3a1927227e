package relaytest

import (
	"context"

	"github.com/stretchr/testify/require"
)

// RestartToUpgrade has the relay start again with an upgrade to do. The statements come first,
// and put the data as an earlier Skep left it.
func (s *Server) RestartToUpgrade(name string, statements ...string) {
	s.T.Helper()
	db, ok := s.DB.(interface {
		Exclusively(ctx context.Context, statements ...string) error
	})

	require.True(s.T, ok, "the database runs no SQL")

	ask := `INSERT INTO upgrades (community, name, seq) SELECT id, '` + name + `', 0 FROM communities`
	require.NoError(s.T, db.Exclusively(s.T.Context(), append(statements, ask)...))
	s.Restart()
}
