package admission_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/admission"
)

func TestEachGreedyMemberLeavesRoomForTheNext(t *testing.T) {
	var pool admission.Pool
	grab := func(member string) (taken int) {
		for pool.Take(member, 1, admission.Bound{All: 20, Each: 8}) {
			taken++
		}
		return taken
	}
	require.Equal(t, []int{8, 6, 3, 2, 1, 0}, []int{grab("a"), grab("b"), grab("c"), grab("d"), grab("e"), grab("f")})

	pool.Release("a", 4)
	require.Equal(t, []int{0, 2}, []int{grab("a"), grab("f")}, "what is freed goes to who has least")
}
