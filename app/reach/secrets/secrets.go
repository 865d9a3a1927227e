// Package secrets keeps what the ways in must not lose or show, such as a Tailscale node's keys
// and the keys of certificates, in one encrypted file of the data folder.
package secrets

import (
	"bytes"
	"crypto/cipher"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/host/keychain"
)

// ErrUnreadable means that the file is damaged, or was made with other keys.
var ErrUnreadable = errors.New("it is damaged, or was encrypted with other keys")

// File is a map that is on disk only in encrypted form.
//
// It holds a copy for each of its keys, and any one opens it. So keys can be rotated one at a
// time with no step here: the next Open replaces the former key's copy.
type File struct {
	path    string
	ciphers []cipher.AEAD

	mu     sync.Mutex
	values map[string][]byte // replaced, never changed
	closed bool
}

// Open reads the file at path. If there is none, the first Set makes it.
func Open(path string, keys ...[]byte) (*File, error) {
	f := &File{path: path, values: map[string][]byte{}}
	for _, key := range keys {
		f.ciphers = append(f.ciphers, keychain.Cipher(key, "skep secure addresses"))
	}

	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	if err != nil {
		return nil, err
	}

	var copies [][]byte
	if json.Unmarshal(content, &copies) != nil {
		return nil, ErrUnreadable
	}

	opened := 0
	for i, sealed := range copies[:min(len(copies), len(keys))] {
		plain, err := f.ciphers[i].Open(nil, nil, sealed, nil)
		if err != nil {
			continue
		}

		if err := json.Unmarshal(plain, &f.values); err != nil {
			return nil, err
		}
		opened++
	}

	switch opened {
	case 0:
		return nil, ErrUnreadable
	case len(keys):
		return f, nil
	}

	return f, f.save(f.values)
}

// Get returns a value, and whether there is one.
func (f *File) Get(name string) ([]byte, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()

	value, found := f.values[name]

	return bytes.Clone(value), found
}

// Names returns the names of all values, in order.
func (f *File) Names() []string {
	f.mu.Lock()
	defer f.mu.Unlock()

	return slices.Sorted(maps.Keys(f.values))
}

// Set stores a value, or with nil removes it. When it returns, that is on disk.
func (f *File) Set(name string, value []byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()

	if f.closed {
		return fs.ErrClosed
	}

	next := maps.Clone(f.values)
	next[name] = bytes.Clone(value)
	if value == nil {
		delete(next, name)
	}

	return f.save(next)
}

// Close refuses all later changes, so that none lands in a file that a restore has put there.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()

	f.closed = true

	return nil
}

func (f *File) save(values map[string][]byte) error {
	plain, err := json.Marshal(values)
	if err != nil {
		return err
	}

	var copies [][]byte
	for _, c := range f.ciphers {
		copies = append(copies, c.Seal(nil, nil, plain, nil))
	}

	if err := datadir.WriteJSON(f.path, copies); err != nil {
		return err
	}
	f.values = values

	return nil
}
