package media

import "strings"

// guestMayRead is MayRead for a guest, or a guest's agent. What is for every member is for them only
// where they are shown it, as a peer's avatar is.
func (s Sharing) guestMayRead(sha256, key string, shares []string) (bool, error) {
	forEveryMember := len(shares) == 0
	for _, place := range shares {
		allowed, err := s.mayReadAt(place, key)
		if err != nil {
			return false, err
		}

		home, _, _ := strings.Cut(place, " ")
		if allowed && home != "" {
			return true, nil
		}
		forEveryMember = forEveryMember || allowed
	}

	holds, err := s.Files.IsHolder(sha256, key)
	if err != nil {
		return false, err
	}
	if holds || !forEveryMember {
		return holds, nil
	}
	return s.isShown(sha256, key)
}

// isShown reports whether a key sees an event that shows a file. A guest's counts only if they
// uploaded the file, or they could open any by posting its link.
func (s Sharing) isShown(sha256, key string) (bool, error) {
	authors, err := s.Files.ShownBy(sha256, key)
	if err != nil {
		return false, err
	}

	for _, author := range authors {
		guests, err := s.Channels.GuestsOver(author)
		if err != nil {
			return false, err
		}
		holds, err := s.Files.IsHolder(sha256, author)
		if err != nil {
			return false, err
		}
		if holds || len(guests) == 0 {
			return true, nil
		}
	}
	return false, nil
}
