package main

import "github.com/skep-relay/skep/app/doctor"

func doorLogPage() ([]byte, error) {
	p := newPage("Causes in the door log", "app/doctor")
	p.paragraph("The [door log](../troubleshooting.md#the-door-log) says why a caller was turned away. The first\n" +
		"column is the name in `--json`, and in the `cause` label of the metrics.")

	p.table("Cause", "Shown as", "Advice")
	for _, cause := range doctor.Causes() {
		p.row(code(string(cause.Cause)), cause.Title, cause.Advice)
	}

	return p.Bytes(), nil
}
