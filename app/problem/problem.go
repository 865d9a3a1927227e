// Package problem describes a failure that the operator can fix, so that the
// terminal and the window say the same thing about it.
package problem

import "errors"

// Kind lets the window offer the right button.
type Kind string

// The kinds of problem.
const (
	PortTaken           Kind = "port_taken"
	FolderInUse         Kind = "folder_in_use"
	FolderUnwritable    Kind = "folder_unwritable"
	Keychain            Kind = "keychain"
	DatabaseDamaged     Kind = "database_damaged"
	BackupFolderMissing Kind = "backup_folder_missing"
	Other               Kind = "other"
)

// Error says what failed and the way out, each in whole sentences.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

func (e *Error) Error() string {
	if e.Fix == "" {
		return e.Message
	}
	return e.Message + "\n" + e.Fix
}

// From returns the problem in err's chain, or err as one of kind Other. It
// returns nil for nil.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	if p, ok := errors.AsType[*Error](err); ok {
		return p
	}
	return &Error{Kind: Other, Message: err.Error()}
}
