// Command bench is a load generator for Nostr relays on loopback. It signs before it
// times, checks every OK and delivery, and reads the server's CPU time and memory from
// /proc. docs/performance.md has the method and the current figures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strings"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := errors.Join(run(ctx), results.print(os.Stdout)) // What was measured before a failure still counts.
	stop()

	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	var peers []target
	skep := flag.String("skep", "bin/skep", "the Skep `binary`, or \"\" to measure only the peers")
	rounds := flag.Int("rounds", 3, "how often to run each benchmark on each relay")
	only := flag.String("only", "", "run only the benchmarks whose name matches this `regexp`")
	private := flag.Bool("private", true, "also run Skep as a private relay, with kind 9 in a private channel")
	postgres := flag.String("postgres", "",
		"also run Skep on the PostgreSQL at this `URL`, in schemas that are made and dropped")
	growth := flag.Int("growth", 0,
		"instead, compare Skep at a tenth of this many stored `messages` and at all of them")
	laptop := flag.Int("laptop", 0,
		"instead, measure writes and the console with this many `members`, and an idle relay")
	start := flag.Int("start", 0, "instead, measure from a start to the first OK with this many `messages`")
	sizes := flag.String("sizes", "", "instead, compare in turns two relays with `SMALL,LARGE` numbers of messages")
	const peerUsage = "another relay, as `NAME=ws://127.0.0.1:PORT`, with #PID if you want its CPU time, " +
		"or as NAME=COMMAND with {dir} and {port} in it; may be repeated"
	flag.Func("peer", peerUsage, func(text string) error {
		name, where, found := strings.Cut(text, "=")
		if !found {
			return errors.New("want NAME=URL or NAME=COMMAND")
		}
		peers = append(peers, peer(name, where))
		return nil
	})
	flag.Parse()

	switch privateSkep := skepTarget(*skep, true); {
	case *growth > 0:
		return measureGrowth(ctx, privateSkep, *growth)
	case *laptop > 0:
		return measureLaptop(ctx, privateSkep, *laptop)
	case *start > 0:
		return privateSkep.use(ctx, func(r *relay) error { return measureStart(r, *start) })
	case *sizes != "":
		return measureSizes(ctx, privateSkep, *sizes)
	}

	wanted, err := regexp.Compile("(?i)" + *only)
	if err != nil {
		return err
	}

	targets := peers
	if *skep != "" {
		targets = append(targets, skepTarget(*skep, false))
	}
	if *skep != "" && *private {
		targets = append(targets, skepTarget(*skep, true))
	}
	if *skep != "" && *postgres != "" {
		onPostgres := skepTarget(*skep, false)
		onPostgres.name, onPostgres.postgres = "skep, postgres", *postgres
		targets = append(targets, onPostgres)
	}
	return compare(ctx, targets, wanted, *rounds)
}

// compare runs each benchmark on each target in turn, round after round, so that whatever
// else the machine is doing falls on all of them alike.
func compare(ctx context.Context, targets []target, wanted *regexp.Regexp, rounds int) error {
	for range rounds {
		for _, w := range benchmarks {
			if !wanted.MatchString(w.name) {
				continue
			}

			for _, t := range targets {
				if err := t.use(ctx, w.run); err != nil {
					return fmt.Errorf("%s on %s: %w", w.name, t.name, err)
				}
			}
		}
	}
	return nil
}
