package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Filter is a NIP-01 filter. A nil list matches anything and an empty one
// nothing, so the zero Filter matches every event.
type Filter struct {
	IDs     []string
	Authors []string
	Kinds   []int
	Tags    map[string][]string // by letter, without the #
	Since   int64               // inclusive
	Until   *int64              // inclusive
	Limit   *int
	Search  *string // NIP-50; Matches ignores it
}

// Tagged returns the filter for the events that have a tag, and are of one of the kinds if any is given.
func Tagged(letter, value string, kinds ...int) Filter {
	return Filter{Kinds: kinds, Tags: map[string][]string{letter: {value}}}
}

// ParseFilter decodes a filter. Null and unknown fields are ignored, and lists
// lose their repeats.
func ParseFilter(data []byte) (Filter, error) {
	value, err := parseJSON(data)
	if err != nil {
		return Filter{}, err
	}
	return decodeFilter(value)
}

func decodeFilter(object gjson.Result) (Filter, error) {
	if !object.IsObject() {
		return Filter{}, errors.New("a filter must be a JSON object")
	}
	var f Filter
	for name, value := range object.ForEach {
		if value.Type == gjson.Null {
			continue
		}
		if err := f.decodeField(name.Str, value); err != nil {
			return Filter{}, fmt.Errorf("%s %w", name.Str, err)
		}
	}

	values := len(f.IDs) + len(f.Authors) + len(f.Kinds)
	for _, list := range f.Tags {
		values += len(list)
	}
	if values > MaxFilterValues {
		return Filter{}, fmt.Errorf("it lists %d values, maximum is %d", values, MaxFilterValues)
	}
	return f, nil
}

func (f *Filter) decodeField(name string, value gjson.Result) (err error) {
	var n int64
	switch name {
	case "ids":
		f.IDs, err = decodeSet(value, decodeID)
	case "authors":
		f.Authors, err = decodeSet(value, decodeID)
	case "kinds":
		f.Kinds, err = decodeSet(value, decodeKind)
	case "since":
		f.Since, err = decodeInt(value, math.MaxInt64)
	case "until":
		n, err = decodeInt(value, math.MaxInt64)
		f.Until = &n
	case "limit":
		n, err = decodeInt(value, math.MaxInt64)
		f.Limit = new(int(min(n, MaxLimit)))
	case "search":
		f.Search = new(string)
		*f.Search, err = decodeString(value)
	default:
		if letter, ok := strings.CutPrefix(name, "#"); ok && isTagLetter(letter) {
			return f.decodeTagField(letter, value)
		}
	}
	return err
}

func (f *Filter) decodeTagField(letter string, value gjson.Result) (err error) {
	if f.Tags == nil {
		f.Tags = map[string][]string{}
	}
	f.Tags[letter], err = decodeSet(value, func(item gjson.Result) (string, error) {
		text, err := decodeString(item)
		if letter == "h" {
			text = cmp.Or(ChannelID(text), text)
		}
		return text, err
	})
	return err
}

func decodeSet[T cmp.Ordered](array gjson.Result, decode func(gjson.Result) (T, error)) ([]T, error) {
	items, err := decodeList(array, decode)
	slices.Sort(items)
	return slices.Compact(items), err
}

// Matches reports whether the record meets every condition of the filter.
func (f *Filter) Matches(r Record) bool {
	if r.Time() < f.Since || f.Until != nil && r.Time() > *f.Until {
		return false
	}
	if !allows(f.Kinds, r.Kind) || !allows(f.Authors, r.PubKey) || !allows(f.IDs, r.ID) {
		return false
	}
	for name, values := range f.Tags {
		if values != nil && !r.hasTag(name, values) {
			return false
		}
	}
	return true
}

func allows[T comparable](list []T, value T) bool {
	return list == nil || slices.Contains(list, value)
}

func (r Record) hasTag(name string, values []string) bool {
	if name == "h" && r.Channel != "" {
		return slices.Contains(values, r.Channel)
	}
	for n, value := range r.Indexed() {
		if n == name && slices.Contains(values, value) {
			return true
		}
	}
	return false
}

// LimitOr returns the filter's limit, or fallback without one, but never more
// than most.
func (f *Filter) LimitOr(fallback, most int) int {
	if f.Limit == nil {
		return fallback
	}
	return min(*f.Limit, most)
}

// Channels returns the #h values that are channel UUIDs.
func (f *Filter) Channels() []string {
	return slices.DeleteFunc(slices.Clone(f.Tags["h"]), func(h string) bool { return ChannelID(h) == "" })
}

// SoleChannel returns the channel that every filter is confined to, or "".
func SoleChannel(filters []Filter) string {
	sole := ""
	for _, f := range filters {
		h := f.Tags["h"]
		if len(h) != 1 || sole != "" && h[0] != sole {
			return ""
		}
		sole = h[0]
	}
	return ChannelID(sole)
}
