package memory

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	startUp   = 3 * time.Second
	lookEvery = time.Minute
	// idleWork is the processor time between two looks under which Skep is idle.
	idleWork = lookEvery / 100
)

// ReleaseWhenIdle unmaps the pages of the program's own file after start-up, and after each idle
// minute. Most were touched once, by the initialiser of a library that is not in use. They stay in
// the system's cache, from which one that is needed comes back. It never returns.
func ReleaseWhenIdle() {
	time.Sleep(startUp)

	for idle := true; ; {
		if idle {
			_ = release() // Nothing depends on it.
		}

		before := processorTime()
		time.Sleep(lookEvery)
		idle = processorTime()-before < idleWork
	}
}

func processorTime() time.Duration {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // It fails only for bad arguments.

	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// release unmaps those parts of the program's file that cannot be written, and never were: the
// loader and debuggers change pages that are read-only afterwards, and these would be lost.
func release() error {
	program, err := os.Readlink("/proc/self/exe")
	if err != nil {
		return err
	}

	smaps, err := os.Open("/proc/self/smaps")
	if err != nil {
		return err
	}
	defer smaps.Close()

	var start, end uintptr
	clean := false

	lines := bufio.NewScanner(smaps)
	for lines.Scan() {
		line := lines.Text()
		name, value, _ := strings.Cut(line, " ")

		switch {
		case !strings.HasSuffix(name, ":"): // a mapping's first line
			var access string
			_, err := fmt.Sscanf(line, "%x-%x %s", &start, &end, &access)
			clean = err == nil && !strings.Contains(access, "w") && strings.HasSuffix(line, " "+program)

		case name == "Anonymous:" || name == "Swap:":
			clean = clean && strings.TrimSpace(value) == "0 kB"

		case name == "VmFlags:" && clean: // its last
			if _, _, errno := unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_DONTNEED); errno != 0 {
				return errno
			}
		}
	}

	return lines.Err()
}
