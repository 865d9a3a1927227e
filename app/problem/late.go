package problem

import (
	"errors"
	"net"
)

var errLate = errors.New("no answer came in time")

// InWords returns the error of a call to another server, with plain words for a time-out.
func InWords(err error) error {
	if late, ok := errors.AsType[net.Error](err); ok && late.Timeout() {
		return errLate
	}
	return err
}
