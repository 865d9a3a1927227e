package slack

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxItemBytes bounds one message, person or channel.
const maxItemBytes = 4 << 20

var errLongItem = fmt.Errorf("one of its entries is longer than %d MiB", maxItemBytes>>20)

// items yields the entries of a file that holds a JSON list, and then its fault if it has one. A file
// that is nil has none.
func items(f *zip.File) iter.Seq2[gjson.Result, error] {
	return func(yield func(gjson.Result, error) bool) {
		if f == nil {
			return
		}

		err := readList(f, func(item gjson.Result) bool { return yield(item, nil) })
		if err != nil {
			yield(gjson.Result{}, unusable("%s is damaged: %v", f.Name, err))
		}
	}
}

func readList(f *zip.File, visit func(gjson.Result) bool) error {
	file, err := f.Open()
	if err != nil {
		return err
	}
	defer file.Close()

	text := &io.LimitedReader{R: transform.NewReader(file, unicode.BOMOverride(transform.Nop)), N: maxItemBytes}
	list := json.NewDecoder(text)
	switch start, err := list.Token(); {
	case err != nil:
		return err
	case start == nil: // null
		return nil
	case start != json.Delim('['):
		return errors.New("it is not a list")
	}

	for list.More() {
		var item json.RawMessage
		err := list.Decode(&item)
		if text.N == 0 {
			return errLongItem
		}
		if err != nil {
			return err
		}

		if !visit(gjson.ParseBytes(item)) {
			return nil
		}
		text.N = maxItemBytes
	}

	if _, err := list.Token(); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, text) // The checksum is compared at the end.
	return err
}
