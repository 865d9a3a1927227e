package media

import "github.com/skep-relay/skep/relay/protocol"

// previewPictures are the places of the picture and the site's icon in a link-preview tag. Each is a
// link, and its hash follows it.
var previewPictures = []int{7, 9}

// CheckPreviews refuses a link's preview with a picture that is not on the relay. Buzz's apps load
// those unasked, so another host would learn who reads the message, and when.
func CheckPreviews(event *protocol.Event, isOwn func(origin string) bool) error {
	a := attachments{isOwn: isOwn}
	for _, tag := range event.Named("link-preview") {
		for _, at := range previewPictures {
			if at >= len(tag) || tag[at] == "" {
				continue
			}

			name, local := a.name(tag[at])
			if !local || at+1 == len(tag) || tag[at+1] != name.SHA256 {
				return protocol.Invalid("link-preview media must reference matching local image blobs")
			}
		}
	}
	return nil
}
