package web

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	_ "image/gif" // these are the formats that an icon may have
	_ "image/jpeg"
	"image/png"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // registers its decoder

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// The files by which a browser installs the chat. The build has an iconFile of its own,
// for a community without one.
const (
	manifestFile = "manifest.webmanifest"
	iconFile     = "icon.png"
)

const (
	iconSide      = 512
	maxIconPixels = 2048 * 2048
)

// manifest describes the chat as an app with its community's name and icon.
func manifest(header http.Header, c *community.Community) []byte {
	icon := map[string]string{"src": iconFile, "type": "image/png", "sizes": "512x512"}
	if strings.HasPrefix(c.Icon, "data:image/svg+xml") { // which only the browser can draw
		icon = map[string]string{"src": c.Icon, "type": "image/svg+xml", "sizes": "any"}
	}

	header.Set("Content-Type", "application/manifest+json")
	header.Set("Cache-Control", "no-cache")
	return []byte(protocol.JSON(map[string]any{
		"name": nameOf(c), "icons": []any{icon}, "start_url": "./", "scope": "./", "display": "standalone",
	}))
}

// drawnIcon is a community's icon, drawn once for all who ask.
type drawnIcon struct {
	source string
	png    func() ([]byte, error)
}

// icon returns the community's icon as the square PNG that home screens want, or else Skep's.
func (c *Chat) icon(header http.Header, of *community.Community) ([]byte, error) {
	header.Set("Content-Type", "image/png")
	header.Set("Cache-Control", "no-cache")

	cached, _ := c.icons.Load(of.ID)
	drawn, _ := cached.(drawnIcon)
	if drawn.png == nil || drawn.source != of.Icon {
		drawn = drawnIcon{of.Icon, sync.OnceValues(func() ([]byte, error) { return drawIcon(of.Icon) })}
		c.icons.Store(of.ID, drawn)
	}

	content, err := drawn.png()
	if err != nil {
		return fs.ReadFile(c.Files, iconFile)
	}
	return content, nil
}

// drawIcon fits the picture in a data URL into a square.
func drawIcon(dataURL string) ([]byte, error) {
	_, encoded, _ := strings.Cut(dataURL, ";base64,")
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, err
	}

	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if pixels := int64(size.Width) * int64(size.Height); pixels == 0 || pixels > maxIconPixels {
		return nil, errors.New("the icon is empty or too large")
	}

	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}

	square := image.NewNRGBA(image.Rect(0, 0, iconSide, iconSide))
	fitted := picture.Bounds().Size().Mul(iconSide).Div(max(size.Width, size.Height))
	corner := square.Rect.Max.Sub(fitted).Div(2)
	place := image.Rectangle{Min: corner, Max: corner.Add(fitted)}
	draw.CatmullRom.Scale(square, place, picture, picture.Bounds(), draw.Src, nil)

	var out bytes.Buffer
	err = png.Encode(&out, square)
	return out.Bytes(), err
}
