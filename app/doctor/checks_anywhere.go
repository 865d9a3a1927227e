package doctor

import "github.com/skep-relay/skep/app/reach"

// checkSecureAddresses says of Tailscale and of the domain that it answers, or what it waits for.
func checkSecureAddresses(d *Doctor) (findings []Finding, _ error) {
	for _, state := range []*reach.State{d.Domain.State(), d.Tailscale.State()} {
		if state != nil && !d.Offline() {
			findings = append(findings, describeWay(*state))
		}
	}

	return findings, nil
}

func describeWay(state reach.State) Finding {
	step := state.Step
	switch {
	case step == nil && state.Ready:
		return found(Fine, "The relay answers at %s.", state.URL)
	case step == nil:
		return found(Note, "The secure address is starting.")
	case step.Fix == "":
		return found(Note, "%s", step.Cause)
	}

	severity := Fault
	if state.Ready {
		severity = Warning
	}

	finding := found(severity, "%s %s", step.Cause, step.Fix)
	if step.Link == "" {
		return finding
	}

	if step.Secret { // What the doctor says gets pasted into bug reports.
		return finding.with(&Fix{Label: "Show the link", Command: "skep share", Screen: "overview"})
	}

	return finding.with(&Fix{Label: step.Label, Link: step.Link})
}
