//go:build !linux

package memory

// ReleaseWhenIdle does nothing: macOS and Windows do not show a program's own file as its memory.
func ReleaseWhenIdle() {}
