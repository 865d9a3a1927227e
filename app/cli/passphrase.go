package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/skep-relay/skep/app/data/backup"
)

const passphraseVariable = "SKEP_BACKUP_PASSPHRASE"

// newPassphrase is readPassphrase for a new backup, so one that is typed is asked for twice.
func newPassphrase(ctx context.Context) (backup.Passphrase, error) {
	first, err := readPassphrase(ctx, "Passphrase for the backup: ")
	if err != nil {
		return "", err
	}
	second, err := readPassphrase(ctx, "Once more: ")
	if err != nil {
		return "", err
	}
	if !first.Same(second) {
		return "", errors.New("the two passphrases differ")
	}
	return first, err
}

// readPassphrase reads the variable, or else asks the terminal without an echo.
func readPassphrase(ctx context.Context, prompt string) (backup.Passphrase, error) {
	if given := backup.Passphrase(os.Getenv(passphraseVariable)); given != "" {
		return given, given.Check()
	}
	stdin := int(os.Stdin.Fd())
	state, err := term.GetState(stdin)
	if err != nil {
		return "", fmt.Errorf("there is no terminal to ask for the passphrase: set %s", passphraseVariable)
	}
	fmt.Fprint(os.Stderr, prompt)
	defer fmt.Fprintln(os.Stderr)
	var typed []byte
	done := make(chan error, 1)
	go func() {
		var err error
		typed, err = term.ReadPassword(stdin)
		done <- err
	}()
	select {
	case err := <-done:
		return backup.Passphrase(typed), cmp.Or(err, backup.Passphrase(typed).Check())
	case <-ctx.Done(): // Ctrl+C does not end the read, which has turned the echo off.
		return "", errors.Join(errors.New("interrupted"), term.Restore(stdin, state))
	}
}
