package acme

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/caddyserver/certmagic"

	"github.com/skep-relay/skep/app/reach/secrets"
)

// folder starts the names of certmagic's values among the other secrets.
const folder = "certificates/"

// storage gives certmagic a tree of files that is never on disk in clear. One process holds the
// data folder, so its locks are in memory.
type storage struct {
	file  *secrets.File
	locks sync.Map // of channels with room for the one holder, by name
}

func (s *storage) Store(_ context.Context, key string, value []byte) error {
	return s.file.Set(folder+key, value)
}

func (s *storage) Load(_ context.Context, key string) ([]byte, error) {
	value, found := s.file.Get(folder + key)
	if !found {
		return nil, fs.ErrNotExist
	}

	return value, nil
}

func (s *storage) Delete(_ context.Context, key string) error {
	for _, doomed := range append(s.below(key), key) {
		if err := s.file.Set(folder+doomed, nil); err != nil {
			return err
		}
	}

	return nil
}

func (s *storage) Exists(ctx context.Context, key string) bool {
	_, err := s.Stat(ctx, key)

	return err == nil
}

func (s *storage) Stat(_ context.Context, key string) (certmagic.KeyInfo, error) {
	value, found := s.file.Get(folder + key)
	if !found && len(s.below(key)) == 0 {
		return certmagic.KeyInfo{}, fs.ErrNotExist
	}

	return certmagic.KeyInfo{Key: key, Size: int64(len(value)), IsTerminal: found}, nil
}

func (s *storage) List(_ context.Context, dir string, recursive bool) ([]string, error) {
	keys := s.below(dir)
	if len(keys) == 0 {
		return nil, fs.ErrNotExist
	}
	if recursive {
		return keys, nil
	}

	for i, key := range keys {
		child, _, _ := strings.Cut(strings.TrimPrefix(key, dir+"/"), "/")
		keys[i] = path.Join(dir, child)
	}

	return slices.Compact(keys), nil
}

// below returns the keys of all values under a folder.
func (s *storage) below(dir string) (keys []string) {
	for _, name := range s.file.Names() {
		if strings.HasPrefix(name, path.Join(folder, dir)+"/") {
			keys = append(keys, strings.TrimPrefix(name, folder))
		}
	}

	return keys
}

func (s *storage) Lock(ctx context.Context, name string) error {
	select {
	case s.lock(name) <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *storage) Unlock(_ context.Context, name string) error {
	<-s.lock(name)

	return nil
}

func (s *storage) lock(name string) chan struct{} {
	lock, _ := s.locks.LoadOrStore(name, make(chan struct{}, 1))

	return lock.(chan struct{})
}
