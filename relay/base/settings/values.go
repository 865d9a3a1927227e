package settings

// Values is the value of every setting at one moment. It never changes, and its zero is the defaults.
type Values struct{ choices []Choice }

// Choice is a value that one setting is given in place of its default.
type Choice struct {
	index    int
	value    any
	pinnedBy string
}

// Source is a *Values, or a struct that embeds one.
type Source interface{ choice(index int) Choice }

func (v *Values) choice(index int) Choice {
	if index >= len(v.choices) {
		return Choice{}
	}
	return v.choices[index]
}

// Choose returns v with some settings changed. Of two choices for one setting, the later counts.
func (v *Values) Choose(choices ...Choice) *Values {
	next := make([]Choice, len(table))
	copy(next, v.choices)
	for _, c := range choices {
		next[c.index] = c
	}
	return &Values{next}
}

// To chooses a value, which must be one that Parse could return.
func (s *Setting[T]) To(value T) Choice { return Choice{index: s.index, value: value} }

// Get returns the setting's value.
func (s *Setting[T]) Get(from Source) T {
	if value, ok := from.choice(s.index).value.(T); ok {
		return value
	}
	return s.Default
}

// PinnedBy names the flag or variable that gives the setting its value, or returns "" if none does.
func (s *Setting[T]) PinnedBy(in Source) string { return in.choice(s.index).pinnedBy }

// To chooses a value that Read returned. PinnedBy names the flag or variable that gave it, or is "".
func (r Row) To(value any, pinnedBy string) Choice { return Choice{r.index, value, pinnedBy} }

// Get returns the row's value, and the flag or variable that pins it, if any.
func (r Row) Get(from Source) (value any, pinnedBy string) {
	c := from.choice(r.index)
	if c.value == nil {
		return r.Default, ""
	}
	return c.value, c.pinnedBy
}

// Show is Get with a secret masked. Of a URL it keeps what says where it leads, and of any other secret nothing.
func (r Row) Show(from Source) (value any, pinnedBy string) {
	value, pinnedBy = r.Get(from)
	secret, _ := value.(string)
	if !r.Secret || secret == "" {
		return value, pinnedBy
	}

	u := urlOrEmpty(secret)
	if u.Host == "" {
		return "xxxxx", pinnedBy
	}

	u.RawQuery = ""
	return u.Redacted(), pinnedBy
}
