package payload

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skep-relay/skep/relay/protocol"
)

// This file reads the forms in which a webhook's callers send a body. Each becomes JSON.

var (
	// likeJSON tells broken JSON from a text such as "[ERROR] no disk".
	likeJSON = regexp.MustCompile(`^(\{|\[\s*[\[{"])`)
	// likeForm matches a form with a field in which Slack, Mattermost, Discord or GitHub expect the message.
	likeForm = regexp.MustCompile(`^(\w+=[^&]*&)*(payload|payload_json|text|content|attachments|blocks|embeds)=`)
	// eventName matches those of GitHub and Gitea.
	eventName = regexp.MustCompile(`^[a-z0-9_]{1,64}$`)
)

// Read reads the body of a call: JSON, a form, a multipart form, plain text or nothing. Callers
// label bodies loosely, so the body's own look counts for more than its Content-Type.
func Read(header http.Header, body []byte) (*Payload, error) {
	p, err := read(header.Get("Content-Type"), body)
	if err != nil {
		return nil, err
	}

	// Gitea sends GitHub's header too, but for its reviews has names of its own.
	if event := cmp.Or(header.Get("X-Gitea-Event"), header.Get("X-GitHub-Event")); eventName.MatchString(event) {
		p.event = event
	}
	return p, nil
}

func read(contentType string, body []byte) (*Payload, error) {
	mediaType, parameters, _ := mime.ParseMediaType(contentType) // one that is faulty counts as none
	boundary := parameters["boundary"]
	if mediaType == "multipart/form-data" && boundary != "" && bytes.Contains(body, []byte("--"+boundary)) {
		return readMultipart(multipart.NewReader(bytes.NewReader(body), boundary))
	}

	text := trim(string(body))
	if likeForm.MatchString(text) {
		return readForm(formFields(text))
	}

	p, err := decodeLoosely(text)
	if err == nil {
		return p, nil
	}
	if mediaType == "application/json" || likeJSON.MatchString(text) || !utf8.ValidString(text) {
		return nil, err
	}

	p, err = Decode([]byte(protocol.JSON(map[string]string{"text": text})))
	if err != nil {
		return nil, err
	}
	p.summary = text
	return p, nil
}

// formFields takes what is not encoded, as from curl -d, as it stands.
func formFields(form string) map[string]string {
	fields := map[string]string{}
	for pair := range strings.SplitSeq(form, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if decoded, err := url.QueryUnescape(value); err == nil {
			value = decoded
		}
		fields[name] = value
	}

	whole, isPayload := strings.CutPrefix(form, "payload=")
	if isPayload && !json.Valid([]byte(fields["payload"])) && json.Valid([]byte(whole)) { // an & has cut it short
		return map[string]string{"payload": whole}
	}
	return fields
}

// FormPayload returns the "payload" field of a form, or "". Gitea signs that, and not the body.
func FormPayload(body []byte) string {
	if !bytes.HasPrefix(body, []byte("payload=")) {
		return ""
	}
	return formFields(string(body))["payload"]
}

func readForm(fields map[string]string) (*Payload, error) {
	for _, name := range []string{"payload", "payload_json"} {
		if source, found := fields[name]; found {
			return decodeLoosely(trim(source))
		}
	}

	object := map[string]any{}
	for name, value := range fields {
		object[name] = value
		if slices.Contains([]string{"attachments", "blocks", "embeds"}, name) && json.Valid([]byte(value)) {
			object[name] = json.RawMessage(value)
		}
	}
	return Decode([]byte(protocol.JSON(object)))
}

func readMultipart(parts *multipart.Reader) (*Payload, error) {
	fields := map[string]string{}
	var files []file
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}

		content, err := io.ReadAll(part)
		if err != nil {
			return nil, fmt.Errorf("multipart: %w", err)
		}

		if part.FileName() == "" || part.FormName() == "payload_json" {
			fields[part.FormName()] = string(content)
		} else {
			files = append(files, file{part.FileName(), content})
		}
	}

	p, err := readForm(fields)
	if err != nil {
		return nil, err
	}
	p.files = files
	return p, nil
}

// decodeLoosely is Decode for JSON as scripts write it and Slack takes it: with
// single quotes, and with line breaks and tabs inside strings.
func decodeLoosely(source string) (*Payload, error) {
	p, err := Decode([]byte(source))
	if err == nil {
		return p, nil
	}
	if !likeJSON.MatchString(source) {
		return nil, err
	}

	if mended, errMended := Decode(mend(source)); errMended == nil {
		return mended, nil
	}
	return nil, err
}

func mend(source string) (mended []byte) {
	var quote byte // that opened the string, or 0 outside of one
	for i := 0; i < len(source); i++ {
		switch b := source[i]; {
		case quote == 0 && (b == '"' || b == '\''):
			quote = b
			mended = append(mended, '"')
		case quote == 0:
			mended = append(mended, b)
		case b == quote:
			quote = 0
			mended = append(mended, '"')
		case strings.HasPrefix(source[i:], `\'`):
			i++
			mended = append(mended, '\'')
		case b == '\\' && i+1 < len(source):
			i++
			mended = append(mended, b, source[i])
		case b < ' ' || b == '"':
			mended = fmt.Appendf(mended, `\u%04x`, b)
		default:
			mended = append(mended, b)
		}
	}
	return mended
}
