package gitcredential

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

// maxKeyFileSize leaves room for blank lines around a key.
const maxKeyFileSize = 1024

var errNotTag = errors.New(`BUZZ_AUTH_TAG or nostr.authtag must be ["auth",OWNER,CONDITIONS,SIGNATURE]`)

// Identity is who signs.
type Identity struct {
	Key *protocol.Signer
	// Attestation is the NIP-OA auth tag of an agent, or nil.
	Attestation protocol.Tag
}

// Identify finds the identity for a remote where Buzz's tools keep it: in the
// environment, or else in git's configuration.
func Identify(url string) (identity Identity, err error) {
	if identity.Key, err = findKey(url); err != nil {
		return Identity{}, err
	}

	text := cmp.Or(strings.TrimSpace(os.Getenv("BUZZ_AUTH_TAG")), gitConfig("nostr.authtag", url))
	if text == "" {
		return identity, nil
	}

	if err := json.Unmarshal([]byte(text), &identity.Attestation); err != nil {
		return Identity{}, errNotTag
	}
	if tag := identity.Attestation; len(tag) != 4 || tag[0] != "auth" {
		return Identity{}, errNotTag
	}
	return identity, nil
}

func findKey(url string) (*protocol.Signer, error) {
	for _, name := range []string{"NOSTR_PRIVATE_KEY", "BUZZ_PRIVATE_KEY"} {
		if text := os.Getenv(name); text != "" {
			return parseKey(name, text)
		}
	}

	path := gitConfig("nostr.keyfile", url)
	if path == "" {
		return nil, errors.New("no key to sign with; set NOSTR_PRIVATE_KEY, " +
			"or put your nsec in a file and name it: " + KeyCommand)
	}

	if _, err := protocol.ParseSecret(path); err == nil { // Any other error would print it.
		return nil, errors.New("nostr.keyfile holds a key; put the key in a file and give that file's path")
	}

	text, err := readKeyFile(path)
	if err != nil {
		return nil, fmt.Errorf("nostr.keyfile: %w", err)
	}
	return parseKey(path, text)
}

func parseKey(source, text string) (*protocol.Signer, error) {
	key, err := protocol.ParseSecret(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return key, nil
}

func readKeyFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()

	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if runtime.GOOS != "windows" && info.Mode().IsRegular() && info.Mode().Perm()&0o077 != 0 {
		return "", fmt.Errorf("other users can open %s; run: chmod 600 %[1]s", path)
	}
	text, err := io.ReadAll(io.LimitReader(file, maxKeyFileSize))
	return string(text), err
}

// gitConfig returns a setting, or "". One under [nostr "URL"] outranks one
// under [nostr], and a leading ~ is the home folder.
func gitConfig(name, url string) string {
	out, _ := exec.Command("git", "config", "--type=path", "--get-urlmatch", name, url).Output()
	return strings.TrimSpace(string(out))
}
