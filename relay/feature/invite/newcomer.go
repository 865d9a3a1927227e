package invite

import "strings"

// Newcomer is who claims an invite that needs approval. Buzz's apps send only a code, and its
// phone app makes a new key for each try, so the invite page writes the newcomer into the code.
type Newcomer struct {
	Secret string // by which a later try is known as theirs
	Name   string
}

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
