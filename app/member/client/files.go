package client

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/protocol"
)

// Upload is a file to share with a message.
type Upload struct {
	Name    string
	Content io.ReadSeeker
}

// File is one that a message shows.
type File struct {
	Name string `json:"name,omitempty"`
	Type string `json:"type"`
	Size int64  `json:"size"`
	URL  string `json:"url"`
}

// fileIn reads an imeta tag.
func fileIn(imeta protocol.Tag) File {
	fields := map[string]string{}
	for _, field := range imeta[1:] {
		key, value, _ := strings.Cut(field, " ")
		fields[key] = value
	}

	size, _ := strconv.ParseInt(fields["size"], 10, 64) // the relay has checked it
	return File{Name: fields["filename"], Type: fields["m"], Size: size, URL: fields["url"]}
}

func filesIn(e *protocol.Event) (files []File) {
	for _, imeta := range e.Named("imeta") {
		files = append(files, fileIn(imeta))
	}
	return files
}

// IsPicture reports whether every client can show a file of that type as a picture.
func IsPicture(mime string) bool {
	return slices.Contains([]string{"image/jpeg", "image/png", "image/gif", "image/webp"}, mime)
}

var linkText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

// line returns the Markdown by which Buzz's apps show a file.
func (f File) line() string {
	switch {
	case IsPicture(f.Type):
		return "![image](" + f.URL + ")"
	case f.Type == "video/mp4":
		return "![video](" + f.URL + ")"
	}
	return "[" + linkText.Replace(cmp.Or(f.Name, "file")) + "](" + f.URL + ")"
}

// attach has a draft show the files of some imeta tags.
func attach(draft *protocol.Draft, imetas protocol.Tags) {
	for _, imeta := range imetas {
		draft.Tags = append(draft.Tags, imeta)
		if line := fileIn(imeta).line(); !strings.Contains(draft.Content, line) {
			draft.Content = strings.TrimPrefix(draft.Content+"\n"+line, "\n")
		}
	}
}

// upload stores a file, and returns its imeta tag.
func (c *Client) upload(ctx context.Context, file Upload) (protocol.Tag, error) {
	hash := sha256.New()
	size, err := io.Copy(hash, file.Content)
	if err != nil {
		return nil, err
	}
	if size == 0 {
		return nil, errors.New("the file is empty")
	}

	sum := hex.EncodeToString(hash.Sum(nil))
	var stored media.Descriptor
	err = c.withBackoff(ctx, func() error {
		if _, err := file.Content.Seek(0, io.SeekStart); err != nil {
			return err
		}

		body := io.LimitReader(file.Content, size) // a log may have grown since
		req, err := http.NewRequestWithContext(ctx, http.MethodPut, c.Relay.HTTP()+"/upload", body)
		if err != nil {
			return err
		}
		req.ContentLength = size
		req.Header.Set("X-SHA-256", sum)
		req.Header.Set("Expect", "100-continue") // a refusal then comes before the bytes go
		return c.transfer(req, media.Upload, sum, c.decodeInto(&stored))
	})
	return imetaOf(stored, file.Name), err
}

func imetaOf(stored media.Descriptor, name string) protocol.Tag {
	imeta := protocol.Tag{"imeta"}
	for _, field := range [][2]string{
		{"url", stored.URL}, {"m", stored.Type}, {"x", stored.SHA256}, {"size", strconv.FormatInt(stored.Size, 10)},
		{"dim", stored.Dim}, {"blurhash", stored.Blurhash}, {"thumb", stored.Thumb}, {"filename", name},
	} {
		if field[1] != "" {
			imeta = append(imeta, field[0]+" "+field[1])
		}
	}
	return imeta
}

var fileLink = regexp.MustCompile(`(?:^|/media/)([0-9a-f]{64})\b`)

// Fetch writes out the file with a link or a hash. It asks the client's relay, whatever host the
// link names. After an error, what it has written is not the file.
func (c *Client) Fetch(ctx context.Context, link string, to io.Writer) error {
	found := fileLink.FindStringSubmatch(strings.ToLower(strings.TrimSpace(link)))
	if found == nil {
		return errors.New("that is not a link to a file of the relay: one has /media/ and 64 hex digits")
	}

	sum, hash := found[1], sha256.New()
	err := c.withBackoff(ctx, func() error {
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.Relay.HTTP()+"/media/"+sum, nil)
		if err != nil {
			return err
		}

		return c.transfer(req, media.Get, sum, func(body io.Reader) error {
			_, err := io.Copy(io.MultiWriter(to, hash), body)
			return err
		})
	})

	switch refusal := protocol.AsRefusal(err); {
	case refusal != nil && refusal.Text == media.ErrNotFound.Text:
		return fmt.Errorf("there is no file %s that this key can read", sum)
	case err != nil:
		return err
	case hex.EncodeToString(hash.Sum(nil)) != sum:
		return errors.New("the file arrived damaged: its bytes do not have its hash")
	}
	return nil
}

// tokenLife is how long a Blossom token is good for.
const tokenLife = 5 * time.Minute

// transfer makes a Blossom request. It has no time limit, since a large file takes long.
func (c *Client) transfer(req *http.Request, verb media.Verb, sum string, read func(io.Reader) error) error {
	now := c.clock.Now()
	token := protocol.Draft{Kind: protocol.KindBlossomAuth, Content: string(verb) + " a file", Tags: protocol.Tags{
		{"t", string(verb)}, {"x", sum}, {"expiration", strconv.FormatInt(now.Add(tokenLife).Unix(), 10)},
	}}

	untimed := *c.http
	untimed.Timeout = 0
	// A token may be old but not ahead, so it is dated back by as much as the clocks may differ.
	return c.do(&untimed, req, c.Key.Sign(token, now.Add(-auth.Tolerance)), read)
}
