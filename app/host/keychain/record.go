package keychain

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/skep-relay/skep/app/host/datadir"
)

const recordName = "keys.json"

// Store is where a data folder's secret keys are kept.
type Store string

// The stores.
const (
	InKeychain Store = "keychain"
	InFiles    Store = "file"
)

// Record is what a data folder knows of its keys. It holds no secret.
type Record struct {
	RelayPubkey string `json:"relay_pubkey"`
	HostPubkey  string `json:"host_pubkey"`
	Store       Store  `json:"store"`
	// Entry names the folder's keychain entries. It is random, not the folder's
	// path, so that the folder can move.
	Entry string `json:"entry"`
	// Supplied means that a variable gives the relay key, which is not stored.
	Supplied bool `json:"relay_key_supplied,omitempty"`
	// Former holds the public keys that the relay had before this one, oldest first.
	Former []string `json:"former_relay_pubkeys,omitempty"`
	// FormerHosts is Former for the host key.
	FormerHosts []string `json:"former_host_pubkeys,omitempty"`
	// HasDatabase means that a database was made in the folder, so that its absence is a loss.
	HasDatabase bool `json:"has_database,omitempty"`
}

// relayName is the relay key's name in a vault. Each later key has a name of its own, so
// that it is stored beside the one in use, and writing the record decides between them.
func (r Record) relayName() string {
	if len(r.Former) == 0 {
		return "relay"
	}
	return fmt.Sprintf("relay-%.8s", r.RelayPubkey)
}

// hostName is relayName for the host key.
func (r Record) hostName() string {
	if len(r.FormerHosts) == 0 {
		return "host"
	}
	return fmt.Sprintf("host-%.8s", r.HostPubkey)
}

func (r Record) withRelay(pubkey string) Record {
	r.Former, r.RelayPubkey = append(slices.Clip(r.Former), r.RelayPubkey), pubkey
	return r
}

// ReadRecord reads the record of the data folder at path. Its error matches
// fs.ErrNotExist if no Skep has started there.
func ReadRecord(path string) (Record, error) {
	path = filepath.Join(path, recordName)
	data, err := os.ReadFile(path)
	if err != nil {
		return Record{}, err
	}

	damaged := func(cause any) error {
		return keyProblem(fmt.Sprintf("%s is damaged: %v.", path, cause), "Put it back from a backup.")
	}

	var r Record
	if err := json.Unmarshal(data, &r); err != nil {
		return Record{}, damaged(err)
	}
	if r.RelayPubkey == "" || r.Store != InKeychain && r.Store != InFiles {
		return Record{}, damaged("it names no key or no store")
	}
	return r, nil
}

func (r Record) write(dir *datadir.Dir) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return datadir.WriteFile(dir.Path(recordName), append(data, '\n'))
}

// Location says in a phrase where the secrets of the folder at path are.
func (r Record) Location(path string) string {
	where := fmt.Sprintf("the system keychain (%s, %s)", service, r.Entry)
	if r.Store == InFiles {
		where = filepath.Join(path, "*.key") + ", readable only by you"
	}
	if r.Supplied {
		where += "; a variable gives the relay key"
	}
	return where
}
