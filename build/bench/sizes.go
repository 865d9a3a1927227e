package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

// measureSizes compares what people do on two relays, whose sizes are given as "SMALL,LARGE".
func measureSizes(ctx context.Context, skep target, sizes string) error {
	var small, large int
	if _, err := fmt.Sscanf(sizes, "%d,%d", &small, &large); err != nil {
		return fmt.Errorf("-sizes wants two numbers, as in 100000,10000000: %w", err)
	}
	if min(small, large) < leastHistory {
		return fmt.Errorf("-sizes needs at least %d messages, to fill a page in each channel", leastHistory)
	}

	var results table
	skep.patience = 12 * time.Hour
	err := skep.useTwo(ctx, func(first, second *relay) error {
		few, err := newArchive(first, small)
		if err != nil {
			return err
		}
		many, err := newArchive(second, large)
		if err != nil {
			return err
		}

		return compareArchives(few, many, &results)
	})
	return errors.Join(err, results.print(os.Stdout))
}

func compareArchives(few, many *archive, results *table) error {
	if err := errors.Join(few.restart(), many.restart()); err != nil {
		return err
	}

	for _, w := range everyday {
		at := func(a *archive) contender {
			return contender{a.relay, fmt.Sprint(a.stored, " messages"), func(i int) error { return w.do(a, i) }}
		}
		if err := results.interleave(w.name, w.calls, at(few), at(many)); err != nil {
			return err
		}
	}
	return nil
}
