package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/skep-relay/skep/relay/base/monitor"
)

// description matches a prometheus.Desc, which shows its parts only as text.
var description = regexp.MustCompile(`fqName: "(\w+)", help: "(.*?)", .*variableLabels: \{(.*)\}\}`)

func metricsPage() ([]byte, error) {
	described := make(chan *prometheus.Desc)
	go func() {
		monitor.NewMetrics().Registry.Describe(described)
		close(described)
	}()

	var series []string
	for desc := range described {
		series = append(series, desc.String())
	}
	slices.Sort(series)

	p := newPage("Metrics", "relay/base/monitor")
	p.paragraph("The setting `metrics` serves these at `/metrics`, with no authentication, beside the series of Go\n" +
		"and of the process. A series that Buzz has keeps its name. One with labels appears at its first count.")

	p.table("Series", "Labels", "Measures")
	for _, text := range series {
		parts := description.FindStringSubmatch(text)
		if parts == nil {
			return nil, fmt.Errorf("cannot read %s", text)
		}

		name, help, labels := parts[1], parts[2], parts[3]
		if !strings.HasPrefix(name, "go_") && !strings.HasPrefix(name, "process_") {
			p.row(code(name), code(labels), help)
		}
	}

	return p.Bytes(), nil
}
