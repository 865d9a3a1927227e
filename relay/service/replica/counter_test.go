package replica

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRequestsShareOnlyALookThatBeganAfterThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const crowd = 100
		answers, got := make(chan int64), make(chan int64, crowd)
		c := newCounter(func(ctx context.Context) (int64, error) {
			select {
			case latest := <-answers:
				return latest, nil
			case <-ctx.Done():
				return 0, ctx.Err()
			}
		})
		ask := func(ctx context.Context) {
			latest, err := c.shared(ctx)
			assert.NoError(t, err)
			got <- latest
		}
		first, hangUp := context.WithCancel(t.Context())
		go ask(first)
		synctest.Wait()
		for range crowd {
			go ask(t.Context())
		}
		hangUp()
		synctest.Wait()
		answers <- 1
		require.EqualValues(t, 1, <-got)
		answers <- 2
		for range crowd {
			require.EqualValues(t, 2, <-got)
		}

		start := time.Now()
		_, err := c.shared(t.Context())
		require.ErrorIs(t, err, context.DeadlineExceeded, "a silent database holds no request for ever")
		require.Equal(t, readTimeout, time.Since(start))
	})
}
