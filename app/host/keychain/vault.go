package keychain

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/zalando/go-keyring"

	"github.com/skep-relay/skep/app/host/datadir"
)

var (
	// ErrNotFound means that a vault answered, and lacks the secret.
	ErrNotFound = errors.New("no such secret")
	// ErrNoKeychain means that this session has no keychain, locked or not.
	ErrNoKeychain = errors.New("this session has no keychain")
)

// Vault keeps named secrets.
type Vault interface {
	Get(ctx context.Context, name string) (string, error)
	Set(ctx context.Context, name, secret string) error
}

// System is the operating system's keychain.
type System struct{}

const (
	service = "Skep"
	// promptTimeout is how long a person has to answer an unlock prompt.
	promptTimeout = time.Minute
)

// Get implements Vault.
func (System) Get(ctx context.Context, name string) (string, error) {
	secret, err := ask(ctx, func() (string, error) { return keyring.Get(service, name) })
	if errors.Is(err, keyring.ErrNotFound) {
		return "", ErrNotFound
	}
	return secret, err
}

// Set implements Vault.
func (System) Set(ctx context.Context, name, secret string) error {
	_, err := ask(ctx, func() (string, error) { return "", keyring.Set(service, name, secret) })
	return err
}

// ask bounds a keychain call, which may wait on a prompt for ever and cannot be
// cancelled.
func ask(ctx context.Context, call func() (string, error)) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, promptTimeout, errors.New("its prompt was not answered"))
	defer cancel()
	if err := probe(ctx); err != nil {
		return "", err
	}

	var secret string
	done := make(chan error, 1)
	go func() {
		var err error
		secret, err = call()
		done <- err
	}()

	select {
	case err := <-done:
		return secret, err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// files keeps each secret in a file of the data folder.
type files struct{ dir *datadir.Dir }

func (f files) path(name string) string { return f.dir.Path(name + ".key") }

func (f files) Get(_ context.Context, name string) (string, error) {
	secret, err := os.ReadFile(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", ErrNotFound
	}
	return string(secret), err
}

func (f files) Set(_ context.Context, name, secret string) error {
	return datadir.WriteFile(f.path(name), []byte(secret+"\n"))
}

// entries is one data folder's part of a keychain.
type entries struct {
	Vault
	id string
}

func (e entries) Get(ctx context.Context, name string) (string, error) {
	return e.Vault.Get(ctx, e.id+"/"+name)
}

func (e entries) Set(ctx context.Context, name, secret string) error {
	return e.Vault.Set(ctx, e.id+"/"+name, secret)
}
