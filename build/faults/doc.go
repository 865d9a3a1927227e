// Package faults holds the tests that mistreat the built program: they kill it, fill its
// disk, stall it, flood it and go past its limits. They run on Linux.
//
// "make test" runs the quick ones. "make test-slow" adds those that wait out real timeouts
// or move much data. SKEP_BIN names the program; without it, it is built.
package faults
