//go:build !desktop

package desktop

import (
	"context"

	"github.com/skep-relay/skep/app/control/transport"
	"github.com/skep-relay/skep/app/problem"
)

// Open says that this build has no window.
func Open(context.Context, *transport.Server, bool) error {
	return &problem.Error{
		Kind:    problem.Other,
		Message: "This build of Skep has no window.",
		Fix:     `Run "skep serve", or build the desktop app with "make run". "skep --help" lists the commands.`,
	}
}
