package invite

import (
	"encoding/hex"
	"strings"
)

// Newcomer is who claims an invite that needs approval. Buzz's apps send only a code, and its
// phone app makes a new key for each try, so the invite page writes the newcomer into the code.
type Newcomer struct {
	Secret string // by which a later try is known as theirs
	Name   string

	key        string
	keyChanges bool
	network    string
}

// requestID names the newcomer's request by the best that their next try will have in common with
// this one. A phone that was given the bare link has only its network. Somebody else there who holds
// the link could then take the admission, but could as well have made the nameless request.
func (n Newcomer) requestID(code string) string {
	known := "key " + n.key
	switch {
	case n.Secret != "":
		known = "secret " + n.Secret
	case n.keyChanges:
		known = "network " + n.network
	}

	return hex.EncodeToString(Hash(code + " " + known)[:10])
}

func (n Newcomer) canBeKnownAgain() bool { return n.Secret != "" || !n.keyChanges || n.network != "" }

const newcomerSeparator = "~"

// Code returns an invite's code with the newcomer in it.
func (n Newcomer) Code(code string) string {
	parts := []string{code, b64.EncodeToString([]byte(n.Secret)), b64.EncodeToString([]byte(n.Name))}
	return strings.Join(parts, newcomerSeparator)
}

// splitNewcomer undoes Newcomer.Code. It returns any other code as it is.
func splitNewcomer(code string) (string, Newcomer) {
	parts := strings.Split(code, newcomerSeparator)
	if len(parts) != 3 {
		return code, Newcomer{}
	}

	secret, err := b64.DecodeString(parts[1])
	if err != nil {
		return code, Newcomer{}
	}

	name, err := b64.DecodeString(parts[2])
	if err != nil {
		return code, Newcomer{}
	}
	return parts[0], Newcomer{Secret: string(secret), Name: strings.ToValidUTF8(string(name), "")}
}
