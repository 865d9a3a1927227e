package media

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/skep-relay/skep/relay/protocol"
)

var (
	imetaKeys      = strings.Fields("url m x size dim blurhash alt thumb fallback filename")
	imetaVideoKeys = strings.Fields("duration bitrate image")
)

// attachments checks imeta tags against one community's files.
type attachments struct {
	store Store
	// isOwn reports whether an origin, such as "http://localhost:3000", is the community's.
	isOwn func(origin string) bool
}

// CheckImeta refuses an event with an imeta tag that does not truly describe a
// file of the community, under an origin that isOwn accepts or under none.
func CheckImeta(store Store, event *protocol.Event, isOwn func(origin string) bool) error {
	for _, tag := range event.Named("imeta") {
		fields, err := parseImeta(tag)
		if err != nil {
			return err
		}
		if err := (attachments{store, isOwn}).check(fields); err != nil {
			return err
		}
	}
	return nil
}

func parseImeta(tag protocol.Tag) (map[string]string, error) {
	fields := map[string]string{}
	for _, field := range tag[1:] {
		key, value, _ := strings.Cut(field, " ")
		if !slices.Contains(imetaKeys, key) && !slices.Contains(imetaVideoKeys, key) {
			return nil, protocol.Invalid("disallowed imeta key: %.64s", key)
		}
		if _, repeated := fields[key]; repeated && key != "fallback" {
			return nil, protocol.Invalid("duplicate imeta key: %s", key)
		}
		fields[key] = value
	}

	name, named := fields["filename"]
	switch {
	case fields["url"] == "" || fields["m"] == "" || fields["x"] == "" || fields["size"] == "":
		return nil, protocol.Invalid("imeta tag must include url, m, x, and size")
	case named && (name == "" || len(name) > 255):
		return nil, protocol.Invalid("imeta filename must be 1–255 chars")
	case strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl):
		return nil, protocol.Invalid("imeta filename must not contain path separators or control characters")
	}
	return fields, nil
}

func (a attachments) check(fields map[string]string) error {
	name, local := a.name(fields["url"])
	switch {
	case !local:
		return protocol.Invalid("imeta url must be a local /media/ path")
	case name.IsThumbnail():
		return protocol.Invalid("imeta url must not be a thumbnail path; use thumb field")
	case name.SHA256 != fields["x"]:
		return protocol.Invalid("imeta url hash does not match x")
	}

	file, err := a.store.Get(name.SHA256)
	switch {
	case errors.Is(err, ErrNotFound):
		return protocol.Invalid("imeta references nonexistent blob: %s", name.SHA256)
	case err != nil:
		return err
	case fields["m"] != file.MIME:
		return protocol.Invalid("imeta m (%.255s) does not match stored MIME (%s)", fields["m"], file.MIME)
	case !name.Fits(file):
		return protocol.Invalid("imeta url extension does not match m")
	case fields["size"] != strconv.FormatInt(file.Size, 10):
		return protocol.Invalid("imeta size (%.20s) does not match stored size (%d)", fields["size"], file.Size)
	}

	if link, given := fields["thumb"]; given {
		if thumb, _ := a.name(link); thumb != (Name{file.SHA256, thumbnailExt}) || !thumb.Fits(file) {
			return protocol.Invalid("imeta thumb must be a local .thumb.jpg path of image x")
		}
	}
	return a.checkVideo(fields, file)
}

func (a attachments) checkVideo(fields map[string]string, file File) error {
	for _, key := range imetaVideoKeys {
		if _, given := fields[key]; given && !file.IsVideo() {
			return protocol.Invalid("imeta %s is only valid for video/mp4, not %s", key, file.MIME)
		}
	}

	if text, given := fields["duration"]; given {
		seconds, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return protocol.Invalid("imeta duration (%.20s) does not match stored duration (%g)", text, file.Duration)
		}
		if math.IsNaN(seconds) || math.Abs(seconds-file.Duration) > 0.1 {
			return protocol.Invalid("imeta duration (%.20s) does not match stored duration (%g)", text, file.Duration)
		}
	}

	if text, given := fields["bitrate"]; given {
		rate, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return protocol.Invalid("imeta bitrate must be a positive integer")
		}
		if rate == 0 {
			return protocol.Invalid("imeta bitrate must be a positive integer")
		}
	}

	if link, given := fields["image"]; given {
		return a.checkPoster(link)
	}
	return nil
}

func (a attachments) checkPoster(link string) error {
	name, local := a.name(link)
	if !local {
		return protocol.Invalid("imeta image must be a local /media/ path")
	}

	poster, err := a.store.Get(name.SHA256)
	switch {
	case errors.Is(err, ErrNotFound):
		return protocol.Invalid("imeta image references nonexistent poster: %s", name.SHA256)
	case err != nil:
		return err
	case !poster.IsImage() || name.Ext != poster.Ext:
		return protocol.Invalid(
			"imeta image must reference an image file (jpg, png, gif, webp), not video or a thumbnail")
	}
	return nil
}

// name reads a link to one of the community's files, which must have an extension.
func (a attachments) name(link string) (Name, bool) {
	origin, rest, _ := strings.Cut(link, pathPrefix)
	name, ok := ParseName(rest)
	if !ok || name.Ext == "" || origin != "" && !a.isOwn(origin) {
		return Name{}, false
	}
	return name, true
}
