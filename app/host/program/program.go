// Package program says where Skep is, for the configurations by which other programs run it.
package program

import (
	"cmp"
	"os"
)

// Path returns the absolute path of the running program, since a desktop app has no shell's PATH
// to find it by. It is the bare name on a system that cannot tell.
func Path() string {
	path, _ := os.Executable()
	return cmp.Or(path, "skep")
}
