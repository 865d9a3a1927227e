// Package frontend embeds the built console and chat. The built files are not
// committed, so a binary made without "npm run build" has neither.
package frontend

import (
	"embed"
	"io/fs"
	"mime"
)

//go:embed all:dist
var dist embed.FS

// On Windows any installed program may have changed these types, and browsers refuse a wrong one.
func init() {
	for extension, kind := range map[string]string{
		".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml",
	} {
		_ = mime.AddExtensionType(extension, kind) // Only a malformed one fails.
	}
}

// Console returns the operator's console, with index.html at its root, and
// whether this build has it.
func Console() (fs.FS, bool) { return entry("console") }

// Chat returns the guest's chat, with index.html at its root, and whether this
// build has it.
func Chat() (fs.FS, bool) { return entry("chat") }

func entry(name string) (fs.FS, bool) {
	files, err := fs.Sub(dist, "dist/"+name)
	if err != nil {
		return nil, false
	}
	_, err = fs.Stat(files, "index.html")
	return files, err == nil
}
