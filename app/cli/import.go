package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
)

func importCommand(a *app) *cobra.Command {
	var source string
	cmd := &cobra.Command{
		Use: "import [FILE]", Short: "Add another relay's events, or a Slack workspace",
		Long: "Add another relay's events from JSON Lines, in a file or on standard input.\n" +
			"With --source-key, channels, direct messages and members come too. Running it again is harmless.\n" +
			"It fails if any line is skipped, after taking all the others.",
		Example: `  skep import team.jsonl --source-key npub1…`,
	}
	cmd.AddCommand(slackCommands(a)...)
	cmd.Flags().StringVar(&source, "source-key", "", "the public `key` of the relay that the events come from")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var importer transfer.Importer
		if cmd.Flags().Changed("source-key") {
			if importer.Source, err = protocol.ParseKey(source); err != nil {
				return fmt.Errorf("--source-key: %w", err)
			}
		}
		if importer.Dir, err = a.dataDir(); err != nil {
			return err
		}
		file, err := openEvents(args)
		if err != nil {
			return err
		}
		defer file.Close()
		return a.run(func(c *call) error { return runImport(c, importer, file) })(cmd, args)
	}
	return cmd
}

func openEvents(args []string) (*os.File, error) {
	switch {
	case len(args) == 1 && args[0] != "-":
		return os.Open(args[0])
	case isatty.IsTerminal(os.Stdin.Fd()):
		return nil, errors.New("name a file of events, or pipe one in")
	}
	return os.Stdin, nil
}

func runImport(c *call, importer transfer.Importer, file io.Reader) error {
	importer.Send = func(ctx context.Context, step ingest.Import) ([]ingest.Outcome, error) {
		return api.Import.Call(ctx, c, step)
	}
	if isatty.IsTerminal(os.Stderr.Fd()) {
		importer.Progress = func(done, total int) {
			if fmt.Fprintf(os.Stderr, "\r%d of %d lines", done, total); done == total {
				fmt.Fprintln(os.Stderr)
			}
		}
	}
	report, err := importer.Import(c.ctx, file)
	if err != nil {
		if report.Imported > 0 {
			return fmt.Errorf("stopped after %d events; the same command goes on from there: %w", report.Imported, err)
		}
		return err
	}

	err = c.say(report, "%sImported %d, already here or outdated %d, skipped %d.",
		skips(report.Skipped), report.Imported, report.Known, len(report.Skipped))
	switch {
	case err != nil:
		return err
	case len(report.Skipped) > 0:
		return errors.New("some lines were skipped, so the import is not complete")
	case report.Imported+report.Known == 0:
		return errors.New("the file is empty: did its export fail?")
	}
	return nil
}

// skips lists skipped lines, those with one reason together.
func skips(skipped []transfer.Skip) string {
	var reasons []string
	lines := map[string][]int{}
	for _, skip := range skipped {
		if lines[skip.Reason] == nil {
			reasons = append(reasons, skip.Reason)
		}
		lines[skip.Reason] = append(lines[skip.Reason], skip.Line)
	}
	var text strings.Builder
	for _, reason := range reasons {
		noun := english.PluralWord(len(lines[reason]), "line", "")
		fmt.Fprintf(&text, "Skipped %s %s: %s\n", noun, ranges(lines[reason]), plain(reason))
	}
	return text.String()
}

// ranges writes rising numbers as "1-3, 7".
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		part := strconv.Itoa(numbers[0])
		if n > 1 {
			part += "-" + strconv.Itoa(numbers[n-1])
		}
		parts, numbers = append(parts, part), numbers[n:]
	}
	return strings.Join(parts, ", ")
}
