//go:build unix

package datadir

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
)

const (
	socketName = "control"
	// maxSocketPath fits the shortest sockaddr_un, which is macOS's.
	maxSocketPath = 103
)

// Listen opens the folder's control socket, which only the user can reach.
func (d *Dir) Listen() (net.Listener, error) {
	path := d.Path(runName, socketName)
	if len(path) <= maxSocketPath {
		return net.Listen("unix", path)
	}

	// Too deep for a socket: listen in a private temporary folder, and leave a
	// note of where.
	short, err := os.MkdirTemp("", "skep")
	if err != nil {
		return nil, err
	}

	socket := filepath.Join(short, socketName)
	if err := WriteFile(path+".path", []byte(socket)); err != nil {
		return nil, errors.Join(err, os.Remove(short))
	}

	l, err := net.Listen("unix", socket)
	if err != nil {
		return nil, errors.Join(err, os.Remove(short))
	}
	return tempListener{l, short}, nil
}

type tempListener struct {
	net.Listener
	folder string
}

func (l tempListener) Close() error { return errors.Join(l.Listener.Close(), os.RemoveAll(l.folder)) }

// Dial connects to the process that has the folder at path open. Call it only
// after Open has found the folder in use: a crashed process may have left a
// note of a temporary folder that is now someone else's.
func Dial(ctx context.Context, path string) (net.Conn, error) {
	socket := filepath.Join(path, runName, socketName)
	if note, err := os.ReadFile(socket + ".path"); err == nil {
		socket = string(note)
	}
	return new(net.Dialer).DialContext(ctx, "unix", socket)
}
