package admission

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

func TestAMessageArrivesWholeWhateverItsSize(t *testing.T) {
	const largest = 3 * blockSize
	lobby, random := NewLobby(largest), rand.NewChaCha8([32]byte{})
	paces := []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader}

	for _, size := range []int{largest, 0, 1, blockSize - 1, blockSize, blockSize + 1} {
		for _, pace := range paces {
			sent := make([]byte, size)
			_, _ = random.Read(sent)

			place := lobby.Enter(0, func() { t.Error("it fits, and was put out") })
			arrived, err := place.ReadAll(pace(bytes.NewReader(sent)))
			place.Leave()

			require.NoError(t, err)
			require.Equal(t, sent, arrived)
		}
	}
}

func TestAMessageThatIsCutShortIsNotTaken(t *testing.T) {
	for _, cut := range []error{io.ErrUnexpectedEOF, fmt.Errorf("reading a frame: %w", io.EOF)} {
		sent := io.MultiReader(strings.NewReader("[]"), iotest.ErrReader(cut))
		_, err := NewLobby(blockSize).Enter(0, nil).ReadAll(sent)
		require.Equal(t, cut, err)
	}
}

func TestAPlaceThatIsPutOutHoldsNothing(t *testing.T) {
	lobby, evicted := NewLobby(2*blockSize), false
	oldest := lobby.Enter(0, func() { evicted = true })
	stalled, sender := io.Pipe()
	outcome := make(chan error)
	go func() {
		_, err := oldest.ReadAll(stalled)
		outcome <- err
	}()
	_, err := sender.Write(make([]byte, 2*blockSize+1))
	require.NoError(t, err)
	require.False(t, evicted)

	message, err := lobby.Enter(0, nil).ReadAll(strings.NewReader("new"))
	require.NoError(t, err)
	require.Equal(t, "new", string(message))
	require.True(t, evicted)
	require.Empty(t, oldest.held, "though its reader has not woken")

	require.NoError(t, sender.Close())
	require.ErrorIs(t, <-outcome, errPutOut)
}
