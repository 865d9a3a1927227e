package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/prometheus/procfs"
)

// usage is what the server has used so far. It is zero where /proc does not say.
type usage struct {
	cpu     time.Duration
	memory  memory
	written uint64 // bytes, to storage
}

// memory is in MB. Resident includes pages of files, the program's among them, which the
// system shares and may drop; anonymous is the rest.
type memory struct{ resident, anonymous float64 }

func (r *relay) usage() usage {
	proc, err := procfs.NewProc(r.pid)
	if err != nil {
		return usage{}
	}

	status, _ := proc.NewStatus()
	io, _ := proc.IO()
	u := usage{memory: memory{float64(status.VmRSS) / 1e6, float64(status.RssAnon) / 1e6}, written: io.WriteBytes}

	threads, _ := procfs.AllThreads(r.pid)
	for _, thread := range threads { // finer than the process's count of clock ticks
		stat, _ := thread.Schedstat()
		u.cpu += time.Duration(stat.RunningNanoseconds)
	}
	return u
}

// record adds a figure to the results, with what the server has used since before.
func (r *relay) record(name string, value float64, unit string, before usage) sample {
	after := r.usage()
	s := sample{name: name, value: value, unit: unit, cpu: after.cpu - before.cpu, memory: after.memory}
	results.add(r.name, s)
	return s
}

// rate records how many of something f does in a second.
func (r *relay) rate(name string, count int, f func() error) (sample, error) {
	before, began := r.usage(), time.Now()
	if err := f(); err != nil {
		return sample{}, fmt.Errorf("%s: %w", name, err)
	}
	return r.record(name, float64(count)/time.Since(began).Seconds(), "/s", before), nil
}

// work is a call to a relay that is made many times.
type work struct {
	*relay
	do func(i int) error
}

// latency records the median time of each work. They take turns at every call, so that
// whatever else the machine is doing falls on them alike.
func latency(name string, calls int, works ...work) error {
	before := make([]usage, len(works))
	for n, w := range works {
		before[n] = w.usage()
	}

	times := make([][]time.Duration, len(works))
	for i := range calls {
		for n, w := range works {
			began := time.Now()
			if err := w.do(i); err != nil {
				return fmt.Errorf("%s, %s: %w", name, w.name, err)
			}
			times[n] = append(times[n], time.Since(began))
		}
	}

	for n, w := range works {
		w.record(name, milliseconds(median(times[n], cmp.Compare)), "ms", before[n])
	}
	return nil
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
