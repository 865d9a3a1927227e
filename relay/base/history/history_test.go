package history_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/history"
)

// damaged holds one large event, whose damage shows only when it is read whole.
type damaged struct{ history.Store }

func (damaged) Find(history.Query) ([]history.Hit, error) { return []history.Hit{{Seq: 1}}, nil }
func (damaged) Get(string) (*history.Entry, error)        { return nil, nil }

func TestADamagedEventIsNotVisible(t *testing.T) {
	entry, err := history.Visible(damaged{}, "id", "reader", 0)
	require.NoError(t, err)
	require.Nil(t, entry)
}
