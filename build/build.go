// Package build holds what goes into building and packaging Skep, and embeds
// the part that the program itself shows.
package build

import _ "embed" // for the icon

// Icon is the app's icon, as a PNG.
//
//go:embed appicon.png
var Icon []byte
