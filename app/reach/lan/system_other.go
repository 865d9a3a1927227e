//go:build !linux && !darwin && !windows

package lan

import (
	"errors"
	"net"
)

// routers finds none here, so networks are told apart by range and interface alone.
func routers() (func(net.Interface) router, error) {
	return func(net.Interface) router { return router{} }, nil
}

func pluggedIn() bool { return true }

func preventSleep() (allow func(), err error) { return nil, errors.ErrUnsupported }
