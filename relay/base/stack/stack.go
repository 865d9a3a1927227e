// Package stack spares a new goroutine the cost of growing step by step.
package stack

import "runtime"

// Grow makes the stack deep enough for the database. Go moves a stack each time that it doubles,
// and pays for each call on it, so this is for the start of a goroutine that ends soon.
//
//go:noinline
func Grow() {
	var room [24 << 10]byte
	runtime.KeepAlive(&room)
}
