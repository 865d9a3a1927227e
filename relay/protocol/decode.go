package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// parseJSON validates a document, which gjson trusts its caller to have done.
// encoding/json bounds the nesting, and says where a fault is.
func parseJSON(data []byte) (gjson.Result, error) {
	if !utf8.Valid(data) {
		return gjson.Result{}, errors.New("not valid UTF-8")
	}
	if !json.Valid(data) {
		return gjson.Result{}, fmt.Errorf("JSON parse error: %w", json.Unmarshal(data, new(struct{})))
	}
	return gjson.ParseBytes(data), nil
}

// The errors below read as the end of a sentence that starts with a field's name.

func decodeString(value gjson.Result) (string, error) {
	if value.Type != gjson.String {
		return "", errors.New("must be a string")
	}
	return value.Str, nil
}

func decodeHex(value gjson.Result, length int) (string, error) {
	if !isHex(value.Str, length) {
		return "", fmt.Errorf("must be %d lower-case hex digits", length)
	}
	return value.Str, nil
}

func decodeID(value gjson.Result) (string, error) { return decodeHex(value, 64) }

func decodeInt(value gjson.Result, most int64) (int64, error) {
	n, err := strconv.ParseInt(value.Raw, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("must be a whole number from 0 to %d", most)
	}
	if n < 0 || n > most {
		return 0, fmt.Errorf("must be a whole number from 0 to %d", most)
	}
	return n, nil
}

func decodeKind(value gjson.Result) (int, error) {
	n, err := decodeInt(value, math.MaxUint16)
	return int(n), err
}

// decodeList returns an empty slice, not nil, for an empty array.
func decodeList[T any](array gjson.Result, decode func(gjson.Result) (T, error)) ([]T, error) {
	if !array.IsArray() {
		return nil, errors.New("must be an array")
	}
	items := []T{}
	for _, value := range array.ForEach {
		if len(items) == MaxListItems {
			return nil, fmt.Errorf("must have at most %d items", MaxListItems)
		}
		item, err := decode(value)
		if err != nil {
			return nil, fmt.Errorf("item %d %w", len(items), err)
		}
		items = append(items, item)
	}
	return items, nil
}

// IsID reports whether s is 64 lower-case hex digits, the one spelling of an
// event id or a public key on the wire.
func IsID(s string) bool { return isHex(s, 64) }

func isHex(s string, length int) bool {
	if len(s) != length {
		return false
	}
	for _, c := range []byte(s) {
		if (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return false
		}
	}
	return true
}
