// Package faults holds the tests that mistreat the built program: they kill it, fill its
// disk, stall it, flood it and go past each of its limits. They run on Linux.
//
// SKEP_BIN names the program; without it, it is built. SKEP_TEST_SLOW adds the cases that
// wait out real timeouts or move much data, and SKEP_TEST_KILLS sets how often it is killed.
// docs/reliability.md has the results.
package faults
