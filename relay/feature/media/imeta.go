package media

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/skep-relay/skep/relay/protocol"
)

var (
	// Buzz's keys, then the rest of NIP-94's, and those of an encrypted file.
	imetaKeys = strings.Fields(`url m x size dim blurhash alt thumb fallback filename
		ox thumbhash summary magnet i service encryption-algorithm decryption-key decryption-nonce`)
	imetaVideoKeys = strings.Fields("duration bitrate image")
)

// attachments checks imeta tags against one community's files.
type attachments struct {
	store Store
	// isOwn reports whether an origin, such as "http://localhost:3000", is the community's.
	isOwn func(origin string) bool
}

// CheckImeta refuses an event with an imeta tag that does not truly describe a
// file of the community, under an origin that isOwn accepts or under none. What a tag says
// of a file on another host cannot be checked.
func CheckImeta(store Store, event *protocol.Event, isOwn func(origin string) bool) error {
	a := attachments{store, isOwn}
	for _, tag := range event.Named("imeta") {
		if a.isElsewhere(tag) {
			continue
		}

		fields, err := parseImeta(tag)
		if err != nil {
			return err
		}
		if err := a.check(fields); err != nil {
			return err
		}
	}
	return nil
}

// isElsewhere reports whether a tag is about a file on another host. A link in the form of the
// relay's own is not, since Buzz's apps and the chat take it for an upload whatever its host.
func (a attachments) isElsewhere(tag protocol.Tag) bool {
	found := false
	for _, field := range tag[1:] {
		link, isURL := strings.CutPrefix(field, "url ")
		if !isURL {
			continue
		}

		origin := originPattern.FindString(link)
		if origin == "" || a.isOwn(origin) || uploadPattern.MatchString(link) {
			return false
		}
		found = true
	}
	return found
}

var (
	originPattern = regexp.MustCompile(`^(?i:https?)://[^/?#]+`)
	uploadPattern = regexp.MustCompile(pathPrefix + `[0-9a-f]{64}`)
)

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

	// Clients that shrink a picture before they upload it add ox, and give the original's type and size.
	_, converted := fields["ox"]

	file, err := a.store.Get(name.SHA256)
	switch {
	case errors.Is(err, ErrNotFound):
		return protocol.Invalid("imeta references nonexistent blob: %s", name.SHA256)
	case err != nil:
		return err
	case !converted && fields["m"] != file.MIME:
		return protocol.Invalid("imeta m (%.255s) does not match stored MIME (%s)", fields["m"], file.MIME)
	case !name.Fits(file):
		return protocol.Invalid("imeta url extension does not match m")
	case !converted && fields["size"] != strconv.FormatInt(file.Size, 10):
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
		mismatch := protocol.Invalid("imeta duration (%.20s) does not match stored duration (%g)", text, file.Duration)
		seconds, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return mismatch
		}
		if math.IsNaN(seconds) || math.Abs(seconds-file.Duration) > 0.1 {
			return mismatch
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

// name reads a link to one of the community's files. Under /media/ it must have an extension.
func (a attachments) name(link string) (Name, bool) {
	origin := originPattern.FindString(link)
	if origin != "" && !a.isOwn(origin) {
		return Name{}, false
	}

	path := strings.TrimPrefix(link, origin)
	if rest, found := strings.CutPrefix(path, pathPrefix); found {
		name, valid := ParseName(rest)
		return name, valid && name.Ext != ""
	}
	if origin == "" {
		return Name{}, false
	}
	return ParseName(strings.TrimPrefix(path, "/"))
}
