package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"
)

// sample is one measurement, and what it cost the server.
type sample struct {
	name   string
	value  float64
	unit   string
	cpu    time.Duration
	memory memory
}

// table collects samples by their name and by what they were taken of.
type table struct {
	rows, columns []string
	cells         map[[2]string][]sample
}

// results has all that this run has measured.
var results = table{cells: map[[2]string][]sample{}}

func (t *table) add(column string, samples ...sample) {
	if !slices.Contains(t.columns, column) {
		t.columns = append(t.columns, column)
	}
	for _, s := range samples {
		if !slices.Contains(t.rows, s.name) {
			t.rows = append(t.rows, s.name)
		}
		cell := [2]string{s.name, column}
		t.cells[cell] = append(t.cells[cell], s)
	}
}

// print writes each cell's median sample, and its ratio to the first in its row.
func (t *table) print(to io.Writer) error {
	if len(t.rows) == 0 {
		return nil
	}

	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "Work\tOf\tMedian\tRatio\tServer CPU\tResident\tAnonymous")
	for _, row := range t.rows {
		base := 0.0
		for _, column := range t.columns {
			if samples := t.cells[[2]string{row, column}]; len(samples) > 0 {
				s := median(samples, func(a, b sample) int { return cmp.Compare(a.value, b.value) })
				base = cmp.Or(base, s.value)
				fmt.Fprintf(w, "%s\t%s\t%.*f %s\t%.2f×\t%.2f s\t%.0f MB\t%.0f MB\n",
					row, column, decimals(s.value), s.value, s.unit, s.value/cmp.Or(base, 1),
					s.cpu.Seconds(), s.memory.resident, s.memory.anonymous)
			}
		}
	}
	return w.Flush()
}

func decimals(value float64) int {
	if 0 < value && value < 0.1 {
		return 3
	}
	if value < 100 {
		return 2
	}
	return 0
}

func median[T any](values []T, compare func(a, b T) int) T {
	return slices.SortedFunc(slices.Values(values), compare)[len(values)/2]
}
