package invite

import "strings"

// Guest is who claims an invite that needs approval. Buzz's apps send only a code, and its
// phone app makes a new key for each try, so the invite page writes the guest into the code.
type Guest struct {
	Secret string // by which a later try is known as theirs
	Name   string
}

const guestSeparator = "~"

// Code returns an invite's code with the guest in it.
func (g Guest) Code(code string) string {
	parts := []string{code, b64.EncodeToString([]byte(g.Secret)), b64.EncodeToString([]byte(g.Name))}
	return strings.Join(parts, guestSeparator)
}

// splitGuest undoes Guest.Code. It returns any other code as it is.
func splitGuest(code string) (string, Guest) {
	parts := strings.Split(code, guestSeparator)
	if len(parts) != 3 {
		return code, Guest{}
	}

	secret, err := b64.DecodeString(parts[1])
	if err != nil {
		return code, Guest{}
	}

	name, err := b64.DecodeString(parts[2])
	if err != nil {
		return code, Guest{}
	}
	return parts[0], Guest{Secret: string(secret), Name: strings.ToValidUTF8(string(name), "")}
}
