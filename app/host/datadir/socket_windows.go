package datadir

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/tailscale/go-winio"
)

const (
	// pipeNote is a file that names the pipe. All users share one set of names for pipes,
	// so another could take a name that is known beforehand.
	pipeNote = "control.path"
	// pipeBuffer lets a write return before the other side reads, as on a socket.
	pipeBuffer = 64 << 10
	// pipeWait bounds a Dial, since the pipe of a suspended process stays busy.
	pipeWait = 8 * time.Second
)

// Listen opens the folder's control pipe, which only the user can open, and only on this computer.
func (d *Dir) Listen() (net.Listener, error) {
	user, err := userSID()
	if err != nil {
		return nil, err
	}

	name := `\\.\pipe\skep-` + rand.Text()
	l, err := winio.ListenPipe(name, &winio.PipeConfig{
		SecurityDescriptor: "D:P(A;;GA;;;" + user + ")",
		InputBufferSize:    pipeBuffer,
		OutputBufferSize:   pipeBuffer,
	})
	if err != nil {
		return nil, err
	}

	if err := WriteFile(d.Path(runName, pipeNote), []byte(name)); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Dial connects to the process that has the folder at path open. Call it only
// after Open has found the folder in use: a crashed process may have left a
// note of a name that is now someone else's.
func Dial(ctx context.Context, path string) (net.Conn, error) {
	name, err := os.ReadFile(filepath.Join(path, runName, pipeNote))
	if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeout(ctx, pipeWait)
	defer cancel()
	return winio.DialPipeContext(ctx, string(name))
}
