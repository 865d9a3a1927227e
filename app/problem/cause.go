package problem

import (
	"errors"
	"io/fs"
	"net"
)

var errLate = errors.New("no answer came in time")

// WithoutPath returns the cause of a failure with a file, for a message that names a place of its own.
func WithoutPath(err error) error {
	if inFile, ok := errors.AsType[*fs.PathError](err); ok {
		return inFile.Err
	}
	return err
}

// InWords returns the error of a call to another server, with plain words for a time-out.
func InWords(err error) error {
	if late, ok := errors.AsType[net.Error](err); ok && late.Timeout() {
		return errLate
	}
	return err
}
