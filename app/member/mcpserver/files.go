package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skep-relay/skep/app/member/client"
)

const (
	// maxInlineBytes bounds a file that is given to the client, and not saved.
	maxInlineBytes = 4 << 20
	// textPageBytes is how much of a text goes into one answer.
	textPageBytes = 32 << 10
)

// errNoFolder keeps a message's author from talking a model into sharing or replacing any file of its user's.
var errNoFolder = errors.New(`no file of this computer can be used, since "skep mcp" was started without --folder`)

// inFolder returns a path as the folder takes it. The folder itself refuses one that leads outside.
func (t tools) inFolder(path string) (string, error) {
	switch {
	case t.folder == nil:
		return "", errNoFolder
	case filepath.IsAbs(path):
		return filepath.Rel(t.folder.Name(), path)
	}
	return path, nil
}

type sharing struct {
	Name   string `json:"name,omitempty" jsonschema:"the file's name, such as notes.md"`
	Text   string `json:"text,omitempty" jsonschema:"its content, if it is text"`
	Base64 string `json:"base64,omitempty" jsonschema:"or its content in base64"`
	Path   string `json:"path,omitempty" jsonschema:"or its path in the server's --folder, if it has one"`
}

// withUploads has a message sent while its files are open.
func (t tools) withUploads(files []sharing, send func([]client.Upload) (client.Sent, error)) (client.Sent, error) {
	var uploads []client.Upload
	for _, file := range files {
		upload, err := t.open(file)
		if err != nil {
			return client.Sent{}, err
		}
		if opened, onDisk := upload.Content.(*os.File); onDisk {
			defer opened.Close()
		}
		uploads = append(uploads, upload)
	}
	return send(uploads)
}

func (t tools) open(file sharing) (client.Upload, error) {
	contents := slices.DeleteFunc([]string{file.Text, file.Base64, file.Path}, func(s string) bool { return s == "" })
	switch {
	case len(contents) != 1:
		return client.Upload{}, errors.New("a file takes one of text, base64 and path")
	case file.Text != "":
		return client.Upload{Name: cmp.Or(file.Name, "file.txt"), Content: strings.NewReader(file.Text)}, nil
	case file.Base64 != "":
		data, err := base64.StdEncoding.DecodeString(strings.TrimSpace(file.Base64))
		return client.Upload{Name: cmp.Or(file.Name, "file"), Content: bytes.NewReader(data)}, err
	}

	path, err := t.inFolder(file.Path)
	if err != nil {
		return client.Upload{}, err
	}

	content, err := t.folder.Open(path)
	return client.Upload{Name: cmp.Or(file.Name, filepath.Base(path)), Content: content}, err
}

type fetching struct {
	URL    string `json:"url" jsonschema:"the file's url in the message"`
	Offset uint   `json:"offset,omitempty" jsonschema:"the byte from which to read on in a long text"`
	SaveAs string `json:"save_as,omitempty" jsonschema:"a new path in the server's --folder, to save it there"`
}

func (t tools) fetch(ctx context.Context, _ *mcp.CallToolRequest, in fetching) (*mcp.CallToolResult, any, error) {
	get := t.show
	if in.SaveAs != "" {
		get = t.save
	}

	content, err := get(ctx, in)
	return &mcp.CallToolResult{Content: content}, nil, err
}

func (t tools) save(ctx context.Context, in fetching) ([]mcp.Content, error) {
	path, err := t.inFolder(in.SaveAs)
	if err != nil {
		return nil, err
	}

	file, err := t.folder.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}

	if err := errors.Join(t.client.Fetch(ctx, in.URL, file), file.Close()); err != nil {
		return nil, errors.Join(err, t.folder.Remove(path))
	}
	return []mcp.Content{&mcp.TextContent{Text: "Saved as " + filepath.Join(t.folder.Name(), path)}}, nil
}

// show gives a picture as one, a text as a page of it, and anything else as bytes.
func (t tools) show(ctx context.Context, in fetching) ([]mcp.Content, error) {
	var data inline
	if err := t.client.Fetch(ctx, in.URL, &data); err != nil {
		return nil, err
	}

	mime := http.DetectContentType(data)
	switch {
	case client.IsPicture(mime):
		return []mcp.Content{&mcp.ImageContent{Data: data, MIMEType: mime}}, nil
	case utf8.Valid(data) && !bytes.ContainsRune(data, 0):
		return textPage(data, in.Offset), nil
	}
	resource := &mcp.ResourceContents{URI: strings.TrimSpace(in.URL), MIMEType: mime, Blob: data}
	return []mcp.Content{&mcp.EmbeddedResource{Resource: resource}}, nil
}

func textPage(text []byte, offset uint) []mcp.Content {
	// atCharacter moves a place back to the start of its character, or of the text's end.
	atCharacter := func(at int) int {
		for at < len(text) && !utf8.RuneStart(text[at]) {
			at--
		}
		return min(at, len(text))
	}

	start := atCharacter(int(min(offset, maxInlineBytes)))
	end := atCharacter(start + textPageBytes)
	page := []mcp.Content{&mcp.TextContent{Text: string(text[start:end])}}
	if end < len(text) {
		more := fmt.Sprintf("The file has %d bytes. To read on, give the offset %d.", len(text), end)
		page = append(page, &mcp.TextContent{Text: more})
	}
	return page
}

// inline holds a file that is small enough for an answer.
type inline []byte

func (b *inline) Write(p []byte) (int, error) {
	if len(*b)+len(p) > maxInlineBytes {
		return 0, fmt.Errorf("the file is over %d MiB, too much for an answer; give save_as", maxInlineBytes>>20)
	}
	*b = append(*b, p...)
	return len(p), nil
}
