//go:build darwin || windows

package keychain

import "context"

// probe has nothing to find out: these systems always have a keychain.
func probe(context.Context) error { return nil }
