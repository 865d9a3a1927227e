package sqlstore

import (
	"database/sql"
	"database/sql/driver"
	"encoding/hex"
	"fmt"
	"strings"
)

// words is a list in a column of text, separated by spaces. A nil list is NULL.
type words[S ~[]E, E ~string] struct{ list *S }

func spaced[S ~[]E, E ~string](list *S) words[S, E] { return words[S, E]{list} }

func (w words[S, E]) Value() (driver.Value, error) {
	if *w.list == nil {
		return nil, nil
	}

	items := make([]string, len(*w.list))
	for i, item := range *w.list {
		items[i] = string(item)
	}
	return strings.Join(items, " "), nil
}

func (w words[S, E]) Scan(source any) error {
	var text sql.NullString
	if err := text.Scan(source); err != nil {
		return err
	}
	if !text.Valid {
		return nil
	}

	*w.list = S{}
	for item := range strings.FieldsSeq(text.String) {
		*w.list = append(*w.list, E(item))
	}
	return nil
}

// hexed reads a column of bytes as hex.
type hexed struct{ text *string }

func (h hexed) Scan(source any) error {
	data, ok := source.([]byte)
	if !ok {
		return fmt.Errorf("want bytes, got %T", source)
	}
	*h.text = hex.EncodeToString(data)
	return nil
}

// unhex returns the bytes of an id or a key. Text that is not one gives bytes that
// equal no id.
func unhex(id string) []byte {
	data, err := hex.DecodeString(id)
	if err != nil {
		return []byte{0}
	}
	if id != strings.ToLower(id) {
		return []byte{0}
	}
	return data
}
