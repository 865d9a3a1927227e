package keychain_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/protocol"
)

// vault stands in for states that a real keychain cannot be put in at will.
type vault struct {
	secrets map[string]string
	err     error
}

func newVault() *vault { return &vault{secrets: map[string]string{}} }

func (v *vault) Get(_ context.Context, name string) (string, error) {
	secret, ok := v.secrets[name]
	if v.err != nil {
		return "", v.err
	}
	if !ok {
		return "", keychain.ErrNotFound
	}
	return secret, v.err
}

func (v *vault) Set(_ context.Context, name, secret string) error {
	if v.err == nil {
		v.secrets[name] = secret
	}
	return v.err
}

func open(t *testing.T, path string, opts keychain.Options) (*keychain.Keys, error) {
	t.Helper()
	dir, err := datadir.Open(path)
	require.NoError(t, err)
	defer dir.Close()
	return keychain.Open(t.Context(), dir, opts)
}

func mustOpen(t *testing.T, path string, opts keychain.Options) *keychain.Keys {
	t.Helper()
	keys, err := open(t, path, opts)
	require.NoError(t, err)
	return keys
}

func keyFiles(path string) []string {
	files, _ := filepath.Glob(filepath.Join(path, "*.key"))
	return files
}

func TestKeysBelongToTheFolderAndMoveWithIt(t *testing.T) {
	opts := keychain.Options{Keychain: newVault()}
	before, after := filepath.Join(t.TempDir(), "before"), filepath.Join(t.TempDir(), "after")
	made := mustOpen(t, before, opts)
	require.Empty(t, keyFiles(before))
	require.NotEqual(t, made.Relay.Public(), made.Host.Public())

	require.NoError(t, os.Rename(before, after))
	require.NotEqual(t, made.Relay.Public(), mustOpen(t, before, opts).Relay.Public())
	require.Equal(t, made.Relay.Secret(), mustOpen(t, after, opts).Relay.Secret())
}

func TestOnlyAMissingKeychainFallsBackToFiles(t *testing.T) {
	path := t.TempDir()
	_, err := open(t, path, keychain.Options{Keychain: &vault{err: errors.New("locked")}})
	require.ErrorContains(t, err, "--key-store file")
	_, err = open(t, path, keychain.Options{Keychain: &vault{err: keychain.ErrNoKeychain}, Store: keychain.InKeychain})
	require.ErrorContains(t, err, "no keychain")
	require.Empty(t, keyFiles(path))

	made := mustOpen(t, path, keychain.Options{Keychain: &vault{err: keychain.ErrNoKeychain}})
	require.Len(t, keyFiles(path), 2)
	if runtime.GOOS != "windows" {
		info, err := os.Stat(keyFiles(path)[0])
		require.NoError(t, err)
		require.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	}
	require.Equal(t, made.Record, mustOpen(t, path, keychain.Options{Keychain: newVault()}).Record,
		"a keychain that turns up later changes nothing")
}

func TestNeverRekeys(t *testing.T) {
	type state struct {
		path  string
		vault *vault
		opts  *keychain.Options
	}
	for want, spoil := range map[string]func(state){
		"Unlock the keychain":  func(s state) { s.vault.err = errors.New("locked") },
		"has no keychain":      func(s state) { s.vault.err = keychain.ErrNoKeychain },
		"relay key is missing": func(s state) { clear(s.vault.secrets) },
		"is not this folder's": func(s state) {
			for name := range s.vault.secrets {
				s.vault.secrets[name] = protocol.NewSigner().Secret()
			}
		},
		"correct the variable": func(s state) { s.opts.RelayKey = protocol.NewSigner() },
		"is gone":              func(s state) { require.NoError(t, os.Remove(filepath.Join(s.path, "keys.json"))) },
		"is damaged": func(s state) {
			require.NoError(t, os.WriteFile(filepath.Join(s.path, "keys.json"), []byte("{}"), 0o600))
		},
	} {
		t.Run(want, func(t *testing.T) {
			path, v := t.TempDir(), newVault()
			opts := keychain.Options{Keychain: v}
			made := mustOpen(t, path, opts)
			opts.HasData = true
			spoil(state{path, v, &opts})
			record, _ := os.ReadFile(filepath.Join(path, "keys.json"))

			_, err := open(t, path, opts)
			require.ErrorContains(t, err, want)
			require.Equal(t, problem.Keychain, problem.From(err).Kind)
			require.NotContains(t, err.Error(), made.Relay.Secret())
			after, _ := os.ReadFile(filepath.Join(path, "keys.json"))
			require.Equal(t, record, after)
			require.Empty(t, keyFiles(path))
		})
	}
}

func TestASuppliedRelayKeyIsNotStored(t *testing.T) {
	path, v, supplied := t.TempDir(), newVault(), protocol.NewSigner()
	made := mustOpen(t, path, keychain.Options{Keychain: v, RelayKey: supplied})
	require.Equal(t, supplied.Public(), made.Record.RelayPubkey)
	require.Equal(t, map[string]string{made.Record.Entry + "/host": made.Host.Secret()}, v.secrets)

	_, err := open(t, path, keychain.Options{Keychain: v})
	require.ErrorContains(t, err, "--env-file")
	require.Equal(t, made.Host.Secret(),
		mustOpen(t, path, keychain.Options{Keychain: v, RelayKey: supplied}).Host.Secret())
}

func TestKeysMoveBetweenStores(t *testing.T) {
	path, first, second := t.TempDir(), newVault(), newVault()
	made := mustOpen(t, path, keychain.Options{Keychain: first})
	mustOpen(t, path, keychain.Options{Keychain: first, Store: keychain.InFiles})
	require.Len(t, keyFiles(path), 2)

	mustOpen(t, path, keychain.Options{Keychain: second, Store: keychain.InKeychain})
	require.Empty(t, keyFiles(path))
	require.Equal(t, made.Relay.Secret(), mustOpen(t, path, keychain.Options{Keychain: second}).Relay.Secret())
}
