// Package disk is what the stores that write files share: telling a full disk from other failures,
// and syncing a folder.
package disk

import (
	"errors"
	"net/http"
	"os"
	"runtime"
	"syscall"

	"github.com/skep-relay/skep/relay/protocol"
)

// CauseFull is the door log's cause for a write that found no room.
const CauseFull protocol.Cause = "disk_full"

// ErrNoSpace is for an adapter to wrap, where its engine has words of its own for a full disk.
var ErrNoSpace error = syscall.ENOSPC

// ErrFull is what a client is told. Only transports turn an error into it: inside the
// relay a refusal is a verdict on the write, and this one may succeed later.
var ErrFull = protocol.Refuse(http.StatusInsufficientStorage, "error: the relay's disk is full").
	Because(CauseFull, "Its write found no room. Free some space on the disk that holds the data folder.")

// Windows' ERROR_HANDLE_DISK_FULL and ERROR_DISK_FULL.
const windowsHandleFull, windowsFull = syscall.Errno(39), syscall.Errno(112)

// IsFull reports whether err comes from a full disk, or from a quota on it.
func IsFull(err error) bool {
	return errors.Is(err, ErrNoSpace) || errors.Is(err, syscall.EDQUOT) ||
		runtime.GOOS == "windows" && (errors.Is(err, windowsHandleFull) || errors.Is(err, windowsFull))
}

// SyncFolder makes a folder's entries durable.
func SyncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot sync a folder.
	}

	folder, err := os.Open(path)
	if err != nil {
		return err
	}

	err = folder.Sync()
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = nil // Nor can some shares.
	}
	return errors.Join(err, folder.Close())
}
