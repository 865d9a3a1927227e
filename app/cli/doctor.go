package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/doctor"
)

func doctorCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Say what is wrong, who was turned away and why, and the fixes",
		Long: "Say what is wrong, who was turned away and why, and the fixes.\n" +
			"It changes nothing, and fails if it finds a fault.",
		RunE: a.run(runDoctor),
	}
}

func runDoctor(c *call) error {
	findings, err := api.RunDoctor.Call(c.ctx, c, nil)
	if err != nil {
		return err
	}
	faulty := slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Severity == doctor.Fault })
	log, err := api.GetDoorLog.Call(c.ctx, c, nil)
	if faulty {
		err = nil // A relay that cannot open has no log, and a finding says why.
	}
	if err != nil {
		return err
	}

	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%-8s %s", f.Severity, plain(f.Text)))
		lines = appendFix(lines, "         ", f.Fix)
	}
	if len(log) > 0 {
		lines = append(lines, "", describeDoorLog(log, 5))
	}
	report := map[string]any{"findings": findings, "door": append([]doctor.Refusals{}, log...)}
	if err := c.say(report, "%s", strings.Join(lines, "\n")); err != nil {
		return err
	}
	if faulty {
		return errors.New("the doctor found a fault")
	}

	return nil
}

func appendFix(lines []string, indent string, fix *doctor.Fix) []string {
	if fix == nil || fix.Command == "" && fix.Link == "" {
		return lines
	}
	return append(lines, indent+"Fix: "+plain(cmp.Or(fix.Command, fix.Link)))
}

func doorCommand(a *app) *cobra.Command {
	return group("door", "Show who was turned away, and why",
		command("list", "Print the whole door log", a.run(func(c *call) error {
			return show(c, api.GetDoorLog, nil, func(log []doctor.Refusals) string {
				return describeDoorLog(log, -1)
			})
		})),
		command("clear", "Empty the door log", a.run(func(c *call) error {
			return do(c, api.ClearDoorLog, nil, "The door log is empty.")
		})),
	)
}

// describeDoorLog shows the latest entries of each cause, or all of them if most is negative.
func describeDoorLog(log []doctor.Refusals, most int) string {
	if len(log) == 0 {
		return "Nobody has been turned away since the relay started."
	}
	lines := []string{"Turned away at the door. Anyone can add a line here: check who it is before you run a fix."}
	for _, group := range log {
		lines = append(lines, "", group.Title+". "+group.Advice)
		for i, e := range group.Entries {
			if i == most {
				lines = append(lines, fmt.Sprintf(`  "skep door list" has %d more.`, len(group.Entries)-i))
				break
			}
			lines = append(lines, "  "+plain(describeCaller(e)), "    "+plain(e.Detail))
			if e.Now != "" {
				lines = append(lines, "    Still refused: "+plain(e.Now))
			}
			if lines = appendFix(lines, "    ", e.Fix); e.Cured {
				lines = append(lines, "    This has been fixed since.")
			}
		}
	}
	return strings.Join(lines, "\n")
}

func describeCaller(e doctor.Refusal) string {
	text := fmt.Sprintf("%s  %dx from %s", when(e.LastAt), e.Count, e.Address)
	if e.Who != nil {
		text += "  " + e.Who.Npub
	}
	if e.Who != nil && e.Who.Name != "" {
		text += fmt.Sprintf(" %.60q", e.Who.Name)
	}
	if e.Origin != "" {
		text += fmt.Sprintf("  Origin %q", e.Origin)
	}
	return text
}
