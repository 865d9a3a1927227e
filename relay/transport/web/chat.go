// Package web is what the relay shows in a browser: the invite page, which it renders
// itself, and the chat, which is built apart.
package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"html"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// Chat serves the built files of the browser chat.
type Chat struct {
	// Files has index.html at its root. It is nil in a build without the chat.
	Files fs.FS

	compressed sync.Map // of each asset's name to its bytes
	icons      sync.Map // of each community's ID to its drawnIcon
}

// Built reports whether there is a chat to serve.
func (c *Chat) Built() bool { return c.Files != nil }

// Serve answers with one of the chat's files, or for "" with its page.
func (c *Chat) Serve(w http.ResponseWriter, r *http.Request, name string, site community.Site) error {
	if !c.Built() {
		return protocol.Refuse(http.StatusNotFound, "This build of Skep has no browser chat.")
	}

	content, err := c.file(w.Header(), r, name, site)
	if err != nil {
		return protocol.Refuse(http.StatusNotFound, "not found")
	}

	_, _ = w.Write(content) // it fails only if the client has gone
	return nil
}

func (c *Chat) file(header http.Header, r *http.Request, name string, site community.Site) ([]byte, error) {
	switch {
	case name == manifestFile:
		return manifest(header, site.Community), nil
	case name == iconFile:
		return c.icon(header, site.Community)
	case name != "" && !strings.HasPrefix(name, "assets/"):
		return nil, fs.ErrNotExist
	}

	content, err := fs.ReadFile(c.Files, cmp.Or(name, "index.html"))
	if err != nil {
		return nil, err
	}
	if name == "" {
		return page(header, content, site), nil
	}
	return c.asset(header, r, name, content), nil
}

// page gives the chat its community's name, which NIP-11 does not tell.
func page(header http.Header, index []byte, site community.Site) []byte {
	// Uploads share this origin, but none is served with a script's type. Mantine writes
	// its theme into a style element. A reader can ask for a picture on another site.
	header.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "+
		"img-src 'self' data: blob: https:; media-src 'self' blob:; connect-src 'self' "+site.WS()+
		"; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Cache-Control", "no-cache")
	header.Set("Referrer-Policy", "same-origin")
	return bytes.Replace(index, []byte("<title>Chat<"),
		[]byte("<title>"+html.EscapeString(nameOf(site.Community))+"<"), 1)
}

// asset compresses a file, whose name holds its hash, once for all who ask.
func (c *Chat) asset(header http.Header, r *http.Request, name string, content []byte) []byte {
	header.Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	header.Set("Cache-Control", "public, max-age=31536000, immutable")
	header.Set("Service-Worker-Allowed", "/chat/") // the worker is one of them
	header.Add("Vary", "Accept-Encoding")
	if !strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		return content
	}

	header.Set("Content-Encoding", "gzip")
	compress, _ := c.compressed.LoadOrStore(name, sync.OnceValue(func() []byte {
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, _ = writer.Write(content) // a Buffer takes everything
		_ = writer.Close()
		return packed.Bytes()
	}))
	return compress.(func() []byte)()
}

func nameOf(c *community.Community) string { return cmp.Or(c.Name, "Skep") }
