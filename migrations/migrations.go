// Package migrations embeds the database schema, a folder for each engine. A
// migration that has been released is never edited; a change is a new file.
package migrations

import "embed"

// FS holds the folders.
//
//go:embed sqlite postgres
var FS embed.FS
